//! What a trainer can ask of its envs, and the task that each row of that makes.

use super::sample::Sampler;
use crate::prefetch::fetch;
use crate::ring::{FIRST_IDS, HAS_SEED, REDEAL, Ring, Task, USE_STAGED, Verb};
use weiss_rules::action::{ACTION_COUNT, ActionId, MAX_LEGAL, is_among};
use weiss_rules::bots::Policy;

/// A seed, and whether there is one.
pub type Seed = [u64; 2];

/// What to do to the named envs. A slice has one entry a row, except that seeds may be left out.
#[derive(Clone, Copy)]
pub enum Order<'a> {
    Reset {
        seeds: &'a [Seed],
        staged: bool,
    },
    Step(&'a [i64]),
    /// A step whose rows come with a later `Receive`.
    Send(&'a [i64]),
    StepWith {
        policy: Policy,
        steps: usize,
    },
    Logits32 {
        logits: &'a [f32],
        greedy: bool,
    },
    Logits64 {
        logits: &'a [f64],
        greedy: bool,
    },
    /// Each row's source env and its seed. No source may be another row's env, unless the games are staged.
    Fork {
        rows: &'a [[u64; 3]],
        redeal: bool,
        staged: bool,
    },
    Restore,
    /// Names no envs: it takes this many of those in flight.
    Receive(usize),
    /// Waits for all that is under way. The envs named must have games, and no step in flight.
    Settle,
}

#[derive(Debug)]
pub enum Refusal {
    Usage(String),
    Illegal(String),
}

fn bit(is_set: bool, flag: u8) -> u8 {
    u8::from(is_set) * flag
}

/// What turns the caller's actions and logits into tasks.
pub struct Checks {
    refuse_illegal: bool,
    sampler: Sampler,
    spare: Vec<ActionId>,
}

impl Checks {
    pub fn new(refuse_illegal: bool) -> Checks {
        Checks { refuse_illegal, sampler: Sampler::default(), spare: Vec::with_capacity(MAX_LEGAL) }
    }
}

/// Quick, and right whenever it says yes.
#[inline(always)]
fn looks_legal(ring: &Ring, env: usize, action: i64) -> bool {
    let legal = ring.legal(env);
    ActionId::try_from(action).is_ok_and(|action| is_among(&legal.ids, legal.count.into(), action))
}

#[cold]
fn check_legal(legal: &[ActionId], env: usize, action: i64) -> Result<(), Refusal> {
    if legal.is_empty() || legal.iter().any(|&id| i64::from(id) == action) {
        return Ok(());
    }
    Err(Refusal::Illegal(format!(
        "action {action} is not legal in env {env}, whose legal actions are {legal:?}"
    )))
}

/// Some of a row's legal logits, which lie in a few runs.
#[inline(always)]
fn fetch_logits<T>(logits: &[T], row: usize, ring: &Ring, env: usize) {
    let legal = ring.legal(env);
    let last = usize::from(legal.count).clamp(1, FIRST_IDS) - 1;
    for third in 0..=3 {
        let action = usize::from(legal.ids[last * third / 3]);
        fetch::<u8>(logits.as_ptr().wrapping_add(row * ACTION_COUNT + action).cast());
    }
}

impl Order<'_> {
    /// Has the cache fetch what [`Self::task`] is to read for a later row.
    #[inline(always)]
    pub fn fetch_ahead(self, row: usize, ring: &Ring, env: usize) {
        match self {
            Order::Logits32 { logits, .. } => fetch_logits(logits, row, ring, env),
            Order::Logits64 { logits, .. } => fetch_logits(logits, row, ring, env),
            _ => {}
        }
    }

    /// Whether it replaces the games, whatever they were doing.
    pub fn starts_afresh(self) -> bool {
        matches!(self, Order::Reset { .. } | Order::Restore | Order::Fork { .. })
    }

    /// Fills in what a row's task is to do.
    #[inline(always)]
    pub fn task(self, task: Task, row: usize, ring: &Ring, checks: &mut Checks) -> Result<Task, Refusal> {
        let env = task.env as usize;
        let make =
            |verb: Verb, value, extra, flags| Ok(Task { verb: verb as u8, value, extra, flags, ..task });
        let logits_of = row * ACTION_COUNT..(row + 1) * ACTION_COUNT;
        let sampled = match self {
            Order::Reset { seeds, staged } => {
                let [seed, has_seed] = seeds.get(row).copied().unwrap_or_default();
                return make(Verb::Reset, 0, seed, bit(has_seed != 0, HAS_SEED) | bit(staged, USE_STAGED));
            }
            Order::Fork { rows, redeal, staged } => {
                let [source, seed, has_seed] = rows[row];
                let flags = bit(has_seed != 0, HAS_SEED) | bit(staged, USE_STAGED) | bit(redeal, REDEAL);
                return make(Verb::Fork, source as i32, seed, flags);
            }
            Order::Restore => return make(Verb::Restore, 0, 0, 0),
            Order::StepWith { policy, .. } => return make(Verb::StepWith, policy as i32, 0, 0),
            Order::Step(actions) | Order::Send(actions) => {
                let action = actions[row];
                if checks.refuse_illegal && !looks_legal(ring, env, action) {
                    check_legal(ring.actions(env, &mut checks.spare), env, action)?;
                }
                return make(Verb::Step, action.clamp(i32::MIN.into(), i32::MAX.into()) as i32, 0, 0);
            }
            Order::Receive(_) | Order::Settle => unreachable!("these post nothing"),
            _ if ring.legal(env).count == 0 => return make(Verb::Step, -1, 0, 0),
            Order::Logits32 { logits, greedy } => checks.sampler.sample(
                &logits[logits_of],
                ring.actions(env, &mut checks.spare),
                ring.legal(env).draw,
                greedy,
            ),
            Order::Logits64 { logits, greedy } => checks.sampler.sample(
                &logits[logits_of],
                ring.actions(env, &mut checks.spare),
                ring.legal(env).draw,
                greedy,
            ),
        };
        let (action, logp) =
            sampled.map_err(|reason| Refusal::Usage(format!("in row {row} (env {}), {reason}", task.env)))?;
        make(Verb::Step, action.into(), logp.to_bits().into(), 0)
    }
}
