//! Picking a legal action from logits.

use weiss_rules::action::{ActionId, MAX_LEGAL};

/// The action and its log-probability under the softmax of the legal logits. `draw` is uniform over `u64`.
pub fn sample<T: Copy + Into<f64>>(
    logits: &[T],
    legal: &[ActionId],
    draw: u64,
    greedy: bool,
) -> Result<(ActionId, f32), String> {
    let logit = |action: ActionId| logits.get(usize::from(action)).map_or(f64::NAN, |&logit| logit.into());
    let (mut best, mut highest) = (0, f64::NEG_INFINITY);
    for (index, &action) in legal.iter().enumerate() {
        let value = logit(action);
        if value.is_nan() {
            return Err(format!("the logit of the legal action {action} is NaN"));
        } else if value > highest {
            (best, highest) = (index, value);
        }
    }
    if highest == f64::NEG_INFINITY {
        return Err("the logit of every legal action is -inf".into());
    }
    // The test for equality keeps +inf from making a NaN.
    let gap = |action| if logit(action) == highest { 0.0 } else { (logit(action) - highest) as f32 };
    let (mut sums, mut total) = ([0.0; MAX_LEGAL], 0.0);
    for (sum, &action) in sums.iter_mut().zip(legal) {
        total += gap(action).exp();
        *sum = total;
    }
    let point = (draw >> 40) as f32 / (1 << 24) as f32 * total;
    let drawn = sums[..legal.len()].iter().position(|&sum| sum > point).filter(|_| !greedy);
    let action = legal[drawn.unwrap_or(best)];
    Ok((action, gap(action) - total.ln()))
}
