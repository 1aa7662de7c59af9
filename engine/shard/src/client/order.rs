//! What a trainer can ask of its envs, and the task that each row of that makes.

use super::sample::Sampler;
use crate::prefetch::fetch;
use crate::ring::{FIRST_IDS, HAS_SEED, REDEAL, Ring, Task, TaskKind, USE_STAGED};
use weiss_rules::action::{ACTION_COUNT, ActionId, MAX_LEGAL, is_among};
use weiss_rules::bots::Policy;

/// A seed, and whether there is one.
pub type Seed = [u64; 2];

/// What to do to the named envs. A slice has one entry a row, except that seeds may be left out.
#[derive(Clone, Copy)]
pub enum Order<'a> {
    /// Starts new games.
    Reset {
        /// Each episode's seed.
        seeds: &'a [Seed],
        /// Whether to use the decks and positions that were staged.
        staged: bool,
    },
    /// Takes an action in each env.
    Step(&'a [i64]),
    /// A step whose rows come with a later `Receive`.
    Send(&'a [i64]),
    /// Has a built-in policy act.
    StepWith(Policy),
    /// Has it play each game to its end.
    Playout(Policy),
    /// Has it act many times, with a row for each.
    Rollout {
        /// The policy.
        policy: Policy,
        /// How many times.
        steps: usize,
    },
    /// Takes actions drawn from logits.
    Logits32 {
        /// A row of logits for each env.
        logits: &'a [f32],
        /// Whether to take the highest, and not draw.
        greedy: bool,
    },
    /// As [`Order::Logits32`], for logits of double precision.
    Logits64 {
        /// A row of logits for each env.
        logits: &'a [f64],
        /// Whether to take the highest, and not draw.
        greedy: bool,
    },
    /// Copies games. No source may be another row's env, unless the games are staged.
    Fork {
        /// Each row's source, its seed, and whether it has one.
        rows: &'a [[u64; 3]],
        /// Whether to redeal the copies.
        redeal: bool,
        /// Whether the games were staged.
        staged: bool,
    },
    /// Takes on the saved games that were staged.
    Restore,
    /// Writes observations, and moves no game. The numbers are as [`TaskKind::Observe`] has them.
    Observe {
        /// The seat.
        seat: i32,
        /// How much is shown.
        visibility: u64,
    },
    /// Names no envs: it takes this many of those in flight.
    Receive(usize),
    /// Waits for all that is under way. The envs named must have games, and no step in flight.
    Settle,
}

/// Why an order was not posted.
#[derive(Debug)]
pub enum Refusal {
    /// An argument is wrong.
    Usage(String),
    /// An action is not legal.
    Illegal(String),
}

fn bit(is_set: bool, flag: u16) -> u16 {
    u16::from(is_set) * flag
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

    /// An action and its log-probability, or -1 for a finished game.
    #[inline(always)]
    fn sample<T: Copy + Into<f64>>(
        &mut self,
        logits: &[T],
        ring: &Ring,
        env: usize,
        greedy: bool,
    ) -> Result<(i32, f32), String> {
        let legal = ring.legal(env);
        if legal.count == 0 {
            return Ok((-1, 0.0));
        }
        let sampled =
            self.sampler.sample(logits, ring.actions(env, &legal, &mut self.spare), legal.draw, greedy);
        sampled.map(|(action, logp)| (action.into(), logp))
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
            |kind: TaskKind, value, extra, flags| Ok(Task { kind: kind as u8, value, extra, flags, ..task });
        let logits_of = row * ACTION_COUNT..(row + 1) * ACTION_COUNT;
        let sampled = match self {
            Order::Reset { seeds, staged } => {
                let [seed, has_seed] = seeds.get(row).copied().unwrap_or_default();
                return make(
                    TaskKind::Reset,
                    0,
                    seed,
                    bit(has_seed != 0, HAS_SEED) | bit(staged, USE_STAGED),
                );
            }
            Order::Fork { rows, redeal, staged } => {
                let [source, seed, has_seed] = rows[row];
                let flags = bit(has_seed != 0, HAS_SEED) | bit(staged, USE_STAGED) | bit(redeal, REDEAL);
                return make(TaskKind::Fork, source as i32, seed, flags);
            }
            Order::Observe { seat, visibility } => return make(TaskKind::Observe, seat, visibility, 0),
            Order::Restore => return make(TaskKind::Restore, 0, 0, 0),
            Order::StepWith(policy) => return make(TaskKind::StepWith, policy as i32, 0, 0),
            Order::Playout(policy) => return make(TaskKind::Playout, policy as i32, 0, 0),
            Order::Step(actions) | Order::Send(actions) => {
                let action = actions[row];
                if checks.refuse_illegal && !looks_legal(ring, env, action) {
                    check_legal(ring.actions(env, &ring.legal(env), &mut checks.spare), env, action)?;
                }
                return make(TaskKind::Step, action.clamp(i32::MIN.into(), i32::MAX.into()) as i32, 0, 0);
            }
            Order::Rollout { .. } | Order::Receive(_) | Order::Settle => {
                unreachable!("these have no task a row")
            }
            Order::Logits32 { logits, greedy } => checks.sample(&logits[logits_of], ring, env, greedy),
            Order::Logits64 { logits, greedy } => checks.sample(&logits[logits_of], ring, env, greedy),
        };
        let (action, logp) =
            sampled.map_err(|reason| Refusal::Usage(format!("in row {row} (env {}), {reason}", task.env)))?;
        make(TaskKind::Step, action, logp.to_bits().into(), 0)
    }
}
