//! Picking a legal action from logits.

use weiss_rules::action::{ActionId, MAX_LEGAL};

/// Room for one row's work.
pub struct Sampler {
    logits: [f64; MAX_LEGAL],
    sums: [f32; MAX_LEGAL],
}

impl Default for Sampler {
    fn default() -> Sampler {
        Sampler { logits: [0.0; MAX_LEGAL], sums: [0.0; MAX_LEGAL] }
    }
}

impl Sampler {
    /// The action and its log-probability under the softmax of the legal logits. `draw` is uniform over `u64`.
    #[inline]
    pub fn sample<T: Copy + Into<f64>>(
        &mut self,
        all_logits: &[T],
        legal: &[ActionId],
        draw: u64,
        greedy: bool,
    ) -> Result<(ActionId, f32), String> {
        let (logits, sums) = (&mut self.logits[..legal.len()], &mut self.sums[..legal.len()]);
        let (mut highest, mut has_nan) = (f64::NEG_INFINITY, false);
        for (logit, &action) in logits.iter_mut().zip(legal) {
            *logit = all_logits.get(usize::from(action)).map_or(f64::NAN, |&logit| logit.into());
            (highest, has_nan) = (if *logit > highest { *logit } else { highest }, has_nan | logit.is_nan());
        }
        if has_nan || highest == f64::NEG_INFINITY {
            return Err(complaint(logits, legal));
        }
        // The test for equality keeps +inf from making a NaN.
        let gap = |logit: f64| if logit == highest { 0.0 } else { (logit - highest) as f32 };
        let mut total = 0.0;
        for (sum, &logit) in sums.iter_mut().zip(&*logits) {
            total += gap(logit).exp();
            *sum = total;
        }
        let point = (draw >> 40) as f32 / (1 << 24) as f32 * total;
        let drawn =
            if greedy { legal.len() } else { sums.iter().map(|&sum| usize::from(sum <= point)).sum() };
        let best = || logits.iter().position(|&logit| logit == highest).unwrap_or_default();
        let index = if drawn < legal.len() { drawn } else { best() };
        Ok((legal[index], gap(logits[index]) - total.ln()))
    }
}

#[cold]
fn complaint(logits: &[f64], legal: &[ActionId]) -> String {
    match logits.iter().zip(legal).find(|(logit, _)| logit.is_nan()) {
        Some((_, action)) => format!("the logit of the legal action {action} is NaN"),
        None => "the logit of every legal action is -inf".into(),
    }
}
