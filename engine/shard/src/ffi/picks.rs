//! The C interface to picking among legal actions that the trainer holds, as weiss-sim's calls do.

use super::{given, values};
use crate::worker::sample::sample;
use std::ffi::c_void;
use weiss_rules::action::ActionId;
use weiss_rules::random::{below, episode_seed, mix};

/// # Safety
/// `ids` has `count` action ids, and `offsets` has `rows + 1` of `uint32_t`.
unsafe fn rows_of<'a>(
    (ids, count): (*const c_void, usize),
    (offsets, rows): (*const c_void, usize),
) -> impl Iterator<Item = &'a [ActionId]> {
    // SAFETY: the caller's promise.
    let (ids, offsets): (&[ActionId], &[u32]) =
        unsafe { (given(ids.expose_provenance(), count), given(offsets.expose_provenance(), rows + 1)) };
    offsets.windows(2).map(|ends| ids.get(ends[0] as usize..ends[1] as usize).unwrap_or_default())
}

/// Picks an action in each row that has any: the first, or with `logits` the highest. With `seeds` it draws one instead.
/// It returns the first row whose legal logits include NaN or are all -inf, or `rows` if there is none.
///
/// # Safety
/// The arrays are aligned. `ids` has `count` entries and `offsets` has `rows + 1`. `actions` and `logp` have `rows`, and
/// so has `seeds` unless it is null. `logits` is null, or has `width` for each row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weiss_pick(
    ids: *const c_void,
    count: usize,
    offsets: *const c_void,
    rows: usize,
    logits: *const f32,
    width: usize,
    temperature: f32,
    seeds: *const u64,
    actions: *mut u32,
    logp: *mut f32,
) -> usize {
    // SAFETY: the caller's promise.
    let (legal, logits, seeds, actions, logp) = unsafe {
        (
            rows_of((ids, count), (offsets, rows)),
            given::<f32>(logits.expose_provenance(), if logits.is_null() { 0 } else { rows * width }),
            given::<u64>(seeds.expose_provenance(), if seeds.is_null() { 0 } else { rows }),
            values::<u32>(actions.expose_provenance(), rows),
            values::<f32>(logp.expose_provenance(), rows),
        )
    };
    let (mut picked, mut sums) = (Vec::new(), Vec::new());
    for (row, legal) in legal.enumerate().filter(|(_, legal)| !legal.is_empty()) {
        let draw = seeds.get(row).map(|&seed| mix(seed));
        let mut index = below(draw.unwrap_or(0), legal.len());
        if !logits.is_empty() {
            let all = &logits[row * width..][..width];
            picked.clear();
            picked.extend(legal.iter().map(|&id| all.get(usize::from(id)).copied().unwrap_or(f32::NAN)));
            let highest = picked.iter().copied().fold(f32::NEG_INFINITY, f32::max);
            if highest == f32::NEG_INFINITY || picked.iter().any(|logit| logit.is_nan()) {
                return row;
            }
            let gap =
                |at: usize| if picked[at] == highest { 0.0 } else { (picked[at] - highest) / temperature };
            sums.resize(legal.len(), 0.0);
            (index, logp[row]) = sample(gap, draw.unwrap_or(0), draw.is_none(), &mut sums);
        }
        actions[row] = legal[index].into();
    }
    rows
}

/// Says of each row whether its action is legal, and returns how many rows have legal actions but another one.
///
/// # Safety
/// As for [`weiss_pick`]. `actions` and `allowed` have `rows` entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weiss_allows(
    ids: *const c_void,
    count: usize,
    offsets: *const c_void,
    rows: usize,
    actions: *const i64,
    allowed: *mut bool,
) -> usize {
    // SAFETY: the caller's promise.
    let (legal, actions, allowed) = unsafe {
        (
            rows_of((ids, count), (offsets, rows)),
            given::<i64>(actions.expose_provenance(), rows),
            values::<bool>(allowed.expose_provenance(), rows),
        )
    };
    let mut wrong = 0;
    for ((legal, &action), allowed) in legal.zip(actions).zip(allowed) {
        *allowed = ActionId::try_from(action).is_ok_and(|action| legal.contains(&action));
        wrong += usize::from(!*allowed && !legal.is_empty());
    }
    wrong
}

/// The seed of an env's episode of this number, unless the caller gives one.
#[unsafe(no_mangle)]
pub extern "C" fn weiss_episode_seed(pool_seed: u64, env: u32, episode: u64) -> u64 {
    episode_seed(pool_seed, env, episode)
}
