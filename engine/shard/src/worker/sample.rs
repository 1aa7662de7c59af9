//! Picking a legal action from logits.

/// The index of an action, and its log-probability under the softmax of the logits. `logit` gives each less the highest, and
/// `draw` is uniform over `u64`. `sums` is room to work in, with a cell for each.
#[inline(never)]
pub fn sample(logit: impl Fn(usize) -> f32, draw: u64, greedy: bool, sums: &mut [f32]) -> (usize, f32) {
    let mut total = 0.0;
    for (index, sum) in sums.iter_mut().enumerate() {
        total += logit(index).exp();
        *sum = total;
    }
    let point = (draw >> 40) as f32 / (1 << 24) as f32 * total;
    let drawn = if greedy { sums.len() } else { sums.iter().map(|&sum| usize::from(sum <= point)).sum() };
    let best = || (0..sums.len()).find(|&index| logit(index) == 0.0).unwrap_or_default();
    let index = if drawn < sums.len() { drawn } else { best() };
    (index, logit(index) - total.ln())
}
