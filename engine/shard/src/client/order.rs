//! What a trainer can ask of its envs, and the tasks that that makes.

use crate::ring::{HAS_SEED, LOOSE, Player, REDEAL, Task, TaskKind, USE_STAGED};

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
    /// Has a built-in policy or a network act.
    StepWith(Player),
    /// Has it play each game to its end.
    Playout(Player),
    /// Has it act many times, with a row for each.
    Rollout {
        /// Who acts.
        player: Player,
        /// How many rows each env has.
        steps: usize,
        /// Whether the first row shows the game as it stands, and the steps begin after it.
        shows_first: bool,
    },
    /// Says what a player would do, and moves no game.
    Suggest(Player),
    /// As [`TaskKind::Search`].
    Search(Player),
    /// As [`TaskKind::LookAhead`].
    LookAhead {
        /// Who acts in the copy.
        player: Player,
        /// Whose next decision it stops at.
        seat: i32,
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
    /// The shared memory has no room for what this names.
    Capacity(&'static str),
}

fn bit(is_set: bool, flag: u8) -> u8 {
    u8::from(is_set) * flag
}

impl Order<'_> {
    /// Whether it replaces the games, whatever they were doing.
    pub fn starts_afresh(self) -> bool {
        matches!(self, Order::Reset { .. } | Order::Restore | Order::Fork { .. })
    }

    /// Whether it fills some columns and makes no batch.
    pub fn is_question(self) -> bool {
        matches!(self, Order::Observe { .. } | Order::Suggest(_) | Order::Search(_) | Order::LookAhead { .. })
    }

    /// Whether its tasks differ from row to row, so that each serves one env.
    pub fn is_by_row(self) -> bool {
        matches!(self, Order::Reset { seeds: [_, ..], .. } | Order::Fork { .. })
    }

    /// What the task that begins with this row is to do. For a rollout, that is its first step.
    pub fn task(self, row: usize) -> Task {
        let make = |kind: TaskKind, value, extra, flags| Task {
            kind: kind as u8,
            value,
            extra,
            flags,
            ..Task::default()
        };
        match self {
            Order::Reset { seeds, staged } => {
                let [seed, has_seed] = seeds.get(row).copied().unwrap_or_default();
                make(TaskKind::Reset, 0, seed, bit(has_seed != 0, HAS_SEED) | bit(staged, USE_STAGED))
            }
            Order::Fork { rows, redeal, staged } => {
                let [source, seed, has_seed] = rows[row];
                let flags = bit(has_seed != 0, HAS_SEED) | bit(staged, USE_STAGED) | bit(redeal, REDEAL);
                make(TaskKind::Fork, source as i32, seed, flags)
            }
            Order::Observe { seat, visibility } => make(TaskKind::Observe, seat, visibility, 0),
            Order::Restore => make(TaskKind::Restore, 0, 0, 0),
            Order::StepWith(player) | Order::Rollout { player, shows_first: false, .. } => {
                make(TaskKind::StepWith, 0, player.0, 0)
            }
            Order::Rollout { .. } => make(TaskKind::Show, 0, 0, 0),
            Order::Playout(player) => make(TaskKind::Playout, 0, player.0, 0),
            Order::Suggest(player) => make(TaskKind::Suggest, 0, player.0, 0),
            Order::Search(player) => make(TaskKind::Search, 0, player.0, 0),
            Order::LookAhead { player, seat } => make(TaskKind::LookAhead, seat, player.0, 0),
            Order::Step(_) => make(TaskKind::Step, 0, 0, 0),
            Order::Send(_) => make(TaskKind::Step, 0, 0, LOOSE),
            Order::Logits32 { greedy, .. } | Order::Logits64 { greedy, .. } => {
                make(TaskKind::Sample, greedy.into(), 0, 0)
            }
            Order::Receive(_) | Order::Settle => {
                unreachable!("these have no task a row")
            }
        }
    }
}
