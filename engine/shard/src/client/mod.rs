//! The trainer's end of a ring: it checks a whole request, posts it, waits, and gathers the rows.

mod sample;

use crate::ring::{ALL_ENVS, Bells, Column, HAS_SEED, Input, Ring, SLOTS, Shape, USE_STAGED, Verb, Waiter};
use serde::Deserialize;
use std::path::PathBuf;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::{Duration, Instant};
use strum::VariantArray;
use weiss_rules::action::{ACTION_COUNT, ActionId, MAX_LEGAL};
use weiss_rules::bots::Policy;

/// How long one call may keep Python from handling a signal.
const TURN: Duration = Duration::from_millis(100);
/// How many rows ahead the workers' cache lines are asked for.
const LOOKAHEAD: usize = 12;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attachment {
    pub ring: PathBuf,
    pub bells: PathBuf,
    pub shape: Shape,
    /// The worker of each lane.
    pub workers: Vec<usize>,
    pub refuse_illegal: bool,
    pub pack_legal: bool,
}

/// What to do to the named envs. A slice has one entry a row.
#[derive(Clone, Copy)]
pub enum Order<'a> {
    /// Each row's seed, and whether it has one.
    Reset {
        seeds: &'a [[u64; 2]],
        staged: bool,
    },
    Step(&'a [i64]),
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
}

#[derive(Debug)]
pub enum Refusal {
    Usage(String),
    Illegal(String),
}

/// The parts of a batch whose size depends on the games.
#[derive(Default)]
pub struct Ragged {
    pub legal_ids: Vec<ActionId>,
    /// One more than the rows, for each step.
    pub legal_offsets: Vec<u32>,
    pub final_obs: Vec<u8>,
}

impl Ragged {
    /// Leaves just the room that one step can need, so that a step allocates nothing and a rollout's memory goes back.
    fn clear(&mut self, shape: &Shape) {
        fn clear<T>(list: &mut Vec<T>, room: usize) {
            list.clear();
            list.shrink_to(room);
            list.reserve_exact(room);
        }
        let envs = shape.num_envs as usize;
        clear(&mut self.legal_ids, envs * MAX_LEGAL);
        clear(&mut self.legal_offsets, envs + 1);
        clear(&mut self.final_obs, envs * 2 * shape.observation_bytes());
    }
}

pub struct Client {
    ring: Ring,
    bells: Bells,
    attachment: Attachment,
    waiter: Waiter,
    /// The number of each lane's latest request.
    posted: Vec<u32>,
    /// The job under way: its envs, the lanes that hold them, and how far it has got.
    envs: Vec<u32>,
    all_envs: bool,
    lanes: Vec<usize>,
    verb: (Verb, Policy),
    steps: usize,
    steps_done: usize,
    /// Where the job's rows go.
    pub slot: usize,
    pub ragged: Ragged,
    named: Vec<bool>,
    /// Whether every env is known to have had its first reset.
    all_started: bool,
}

impl Client {
    pub fn open(attachment: Attachment) -> Result<Client, String> {
        let workers = attachment.workers.iter().max().map_or(0, |last| last + 1);
        let mut ragged = Ragged::default();
        ragged.clear(&attachment.shape);
        Ok(Client {
            ring: Ring::open(&attachment.ring, attachment.shape)?,
            bells: Bells::open(&attachment.bells, workers)?,
            waiter: Waiter::default(),
            posted: vec![0; attachment.workers.len()],
            envs: Vec::with_capacity(attachment.shape.num_envs as usize),
            all_envs: false,
            lanes: Vec::with_capacity(attachment.workers.len()),
            verb: (Verb::Reset, Policy::First),
            steps: 0,
            steps_done: 0,
            slot: 0,
            ragged,
            named: vec![false; attachment.shape.num_envs as usize],
            all_started: false,
            attachment,
        })
    }

    pub fn is_lost(&self) -> bool {
        self.ring.header().lost.load(Relaxed) != 0
    }

    /// Waits a while for the workers to answer what was last posted. Returns whether they have.
    pub fn settle(&mut self) -> bool {
        let (ring, posted, workers) = (&self.ring, &self.posted, &self.attachment.workers);
        let pending =
            || (0..posted.len()).filter(|&lane| ring.lane(lane).reply.number.load(SeqCst) != posted[lane]);
        let answered = || pending().next().is_none();
        let needs = |core| pending().any(|lane| self.bells.of(workers[lane]).core() == core);
        // Only a real wait says anything about whether polling pays.
        answered() || self.waiter.wait(&ring.header().bell, answered, needs)
    }

    /// Checks the whole order, and posts it if it is sound. The last request must have settled.
    pub fn begin(&mut self, env_ids: Option<&[i64]>, order: Order) -> Result<(), Refusal> {
        (self.steps, self.steps_done) = (0, 0);
        self.select(env_ids).map_err(Refusal::Usage)?;
        if !(self.all_started || matches!(order, Order::Reset { .. })) {
            if let Some(env) = self.envs.iter().find(|&&env| self.ring.legal(env as usize).started == 0) {
                return Err(Refusal::Usage(format!("env {env} has no game yet: call reset() first")));
            }
            self.all_started = self.all_envs;
        }
        if !(self.all_envs && matches!(order, Order::StepWith { .. })) {
            for row in 0..self.envs.len() {
                let (value, extra) = self.input(row, order)?;
                *self.ring.memory.get_mut(self.ring.layout.input(row)) =
                    Input { env: self.envs[row], value, extra };
            }
        }
        (self.verb, self.steps) = match order {
            Order::Reset { .. } => ((Verb::Reset, Policy::First), 1),
            Order::StepWith { policy, steps } => ((Verb::StepWith, policy), steps),
            _ => ((Verb::Step, Policy::First), 1),
        };
        self.slot = (self.slot + 1) % SLOTS;
        self.ragged.clear(&self.attachment.shape);
        self.post();
        Ok(())
    }

    fn select(&mut self, env_ids: Option<&[i64]>) -> Result<(), String> {
        let shape = self.attachment.shape;
        if env_ids.is_none() && self.all_envs {
            return Ok(());
        }
        self.all_envs = env_ids.is_none();
        self.envs.drain(..).for_each(|env| self.named[env as usize] = false);
        match env_ids {
            None => self.envs.extend(0..shape.num_envs),
            Some(ids) => {
                for &id in ids {
                    let named = usize::try_from(id).ok().and_then(|id| self.named.get_mut(id));
                    let named = named
                        .ok_or_else(|| format!("env id {id} is not between 0 and {}", shape.num_envs - 1))?;
                    if std::mem::replace(named, true) {
                        return Err(format!("env id {id} is repeated"));
                    }
                    self.envs.push(id as u32);
                }
            }
        }
        let is_involved =
            |&lane: &usize| self.envs.iter().any(|&env| shape.envs_of(lane).contains(&(env as usize)));
        self.lanes.clear();
        self.lanes.extend((0..self.posted.len()).filter(is_involved));
        Ok(())
    }

    fn look_ahead(&self, row: usize) {
        if let Some(&env) = self.envs.get(row + LOOKAHEAD) {
            self.ring.memory.prefetch(self.ring.layout.legal(env as usize));
        }
    }

    fn input(&self, row: usize, order: Order) -> Result<(i32, u64), Refusal> {
        let env = self.envs[row];
        let legal = self.ring.legal(env as usize);
        let logits_of = row * ACTION_COUNT..(row + 1) * ACTION_COUNT;
        let sampled = match order {
            Order::Reset { seeds, staged } => {
                let [seed, has_seed] = seeds.get(row).copied().unwrap_or_default();
                return Ok((HAS_SEED * i32::from(has_seed != 0) + USE_STAGED * i32::from(staged), seed));
            }
            Order::StepWith { .. } => return Ok((0, 0)),
            Order::Step(actions) => {
                let (action, legal) = (actions[row], legal.actions());
                if self.attachment.refuse_illegal
                    && !legal.is_empty()
                    && !legal.iter().any(|&id| i64::from(id) == action)
                {
                    return Err(Refusal::Illegal(format!(
                        "action {action} is not legal in env {env}, whose legal actions are {legal:?}"
                    )));
                }
                return Ok((action.clamp(i32::MIN.into(), i32::MAX.into()) as i32, 0));
            }
            _ if legal.count == 0 => return Ok((-1, 0)),
            Order::Logits32 { logits, greedy } => {
                sample::sample(&logits[logits_of], legal.actions(), legal.draw, greedy)
            }
            Order::Logits64 { logits, greedy } => {
                sample::sample(&logits[logits_of], legal.actions(), legal.draw, greedy)
            }
        };
        let (action, logp) =
            sampled.map_err(|reason| Refusal::Usage(format!("in row {row} (env {env}), {reason}")))?;
        Ok((action.into(), logp.to_bits().into()))
    }

    fn post(&mut self) {
        self.ring.header().bell.set_core(rustix::thread::sched_getcpu());
        for &lane in &self.lanes {
            let request = &self.ring.lane(lane).request;
            request.verb.store(self.verb.0 as u32, Relaxed);
            request.policy.store(self.verb.1 as u32, Relaxed);
            request.slot.store(self.slot as u32, Relaxed);
            request.rows.store(if self.all_envs { ALL_ENVS } else { self.envs.len() as u32 }, Relaxed);
            self.posted[lane] = self.posted[lane].wrapping_add(1);
            request.number.store(self.posted[lane], SeqCst);
        }
        self.lanes.iter().for_each(|&lane| self.bells.of(self.attachment.workers[lane]).ring());
    }

    /// Goes on with the job for a while, and returns whether it is finished. `keep` gets each column of each
    /// step, with the step's number, before the ring is used again.
    pub fn advance(&mut self, mut keep: impl FnMut(Column, usize, &[u8])) -> bool {
        let start = (self.steps > 1).then(Instant::now);
        while self.steps_done < self.steps {
            if start.is_some_and(|start| start.elapsed() > TURN) || !self.settle() {
                return false;
            }
            self.gather();
            for &column in Column::VARIANTS {
                let (offset, bytes) =
                    (self.ring.layout.column(self.slot, column), column.row_bytes(&self.attachment.shape));
                keep(column, self.steps_done, self.ring.memory.slice(offset, self.envs.len() * bytes));
            }
            self.steps_done += 1;
            if self.steps_done < self.steps {
                self.post();
            }
        }
        true
    }

    fn gather(&mut self) {
        let pack = self.attachment.pack_legal;
        if pack {
            self.ragged.legal_offsets.push(self.ragged.legal_ids.len() as u32);
        }
        for (row, &env) in self.envs.iter().enumerate() {
            self.look_ahead(row);
            let (legal, ragged) = (self.ring.legal(env as usize), &mut self.ragged);
            if pack {
                ragged.legal_ids.extend_from_slice(legal.actions());
                ragged.legal_offsets.push(ragged.legal_ids.len() as u32);
            }
            if legal.ended != 0 {
                let bytes = 2 * self.attachment.shape.observation_bytes();
                ragged
                    .final_obs
                    .extend_from_slice(self.ring.memory.slice(self.ring.layout.finals(env as usize), bytes));
            }
        }
    }
}
