//! Picking a legal action from logits.

use crate::ring::Cells;
use weiss_rules::action::MAX_LEGAL;

/// The index of an action, and its log-probability under the softmax of the logits. The client has taken the highest from
/// each, and `draw` is uniform over `u64`. `sums` is room to work in.
#[inline(never)]
pub fn sample(logits: &Cells<f32>, draw: u64, greedy: bool, sums: &mut [f32; MAX_LEGAL]) -> (usize, f32) {
    let (sums, mut total) = (&mut sums[..logits.count()], 0.0);
    for (index, sum) in sums.iter_mut().enumerate() {
        total += logits.get(index).exp();
        *sum = total;
    }
    let point = (draw >> 40) as f32 / (1 << 24) as f32 * total;
    let drawn = if greedy { sums.len() } else { sums.iter().map(|&sum| usize::from(sum <= point)).sum() };
    let best = || (0..sums.len()).find(|&index| logits.get(index) == 0.0).unwrap_or_default();
    let index = if drawn < sums.len() { drawn } else { best() };
    (index, logits.get(index) - total.ln())
}
