//! Serving a request: stepping one worker's envs of a pool, and writing their rows.

use super::config::Autoreset;
use super::env::{Context, Env, Life, Staged};
use crate::ring::{
    ALL_ENVS, Bells, Column, HAS_SEED, Input, Legal, Plain, Ring, SLOTS, USE_STAGED, Verb, prefetch,
};
use rustix::thread::sched_getcpu;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use strum::VariantArray;
use weiss_rules::action::ACTION_COUNT;
use weiss_rules::bots::Policy;
use weiss_rules::ids::Seat;
use weiss_rules::observation::{Cell, Observation};
use weiss_rules::state::{EndReason, EngineStatus};

/// One worker's share of a pool.
pub struct Share {
    pub(super) context: Context,
    pub(super) ring: Ring,
    pub(super) lane: usize,
    /// The worker of each lane.
    pub(super) workers: Vec<usize>,
    pub(super) envs: Vec<Env>,
    pub(super) served: u32,
}

#[derive(Default)]
struct Totals {
    steps: u64,
    games: u64,
    faults: u64,
    saturated: u64,
}

/// Writes the rows of one request.
struct Writer<'a> {
    context: &'a mut Context,
    ring: &'a mut Ring,
    slot: usize,
    verb: Verb,
    policy: Policy,
    totals: Totals,
}

impl Share {
    pub fn has_request(&self) -> bool {
        self.ring.lane(self.lane).request.number.load(SeqCst) != self.served
    }

    /// Serves the request, if there is one. Whatever the ring holds, only this pool's games can change.
    pub fn serve(&mut self, bells: &Bells) {
        let request = &self.ring.lane(self.lane).request;
        let number = request.number.load(SeqCst);
        if number == self.served {
            return;
        }
        self.served = number;
        // Waking this worker may have taken the client's core before it could wake the others.
        self.pending_lanes().for_each(|lane| bells.of(self.workers[lane]).ring());
        let (slot, rows) = (request.slot.load(Relaxed) as usize % SLOTS, request.rows.load(Relaxed));
        let policy = Policy::VARIANTS.get(request.policy.load(Relaxed) as usize);
        if let (Some(verb), Some(&policy)) = (Verb::from_repr(request.verb.load(Relaxed)), policy) {
            let (context, ring) = (&mut self.context, &mut self.ring);
            let mut writer = Writer { context, ring, slot, verb, policy, totals: Totals::default() };
            if writer.ring.layout.shape.wide {
                writer.serve::<i32>(&mut self.envs, rows);
            } else {
                writer.serve::<i16>(&mut self.envs, rows);
            }
            let Totals { steps, games, faults, saturated } = writer.totals;
            for (total, more) in
                self.ring.lane(self.lane).reply.totals.iter().zip([steps, games, faults, saturated])
            {
                total.store(total.load(Relaxed).wrapping_add(more), Relaxed);
            }
        }
        self.ring.lane(self.lane).reply.number.store(number, SeqCst);
        // A client on this core may as well have it back, and poll for the other workers.
        if self.pending_lanes().next().is_none() || self.ring.header().bell.core() == sched_getcpu() {
            self.ring.header().bell.ring();
        }
    }

    pub fn client_needs(&self, core: usize) -> bool {
        self.ring.header().bell.is_awake_on(core)
    }

    fn pending_lanes(&self) -> impl Iterator<Item = usize> {
        (0..self.workers.len()).filter(|&lane| self.ring.lane(lane).is_pending())
    }
}

impl Writer<'_> {
    fn serve<T: Cell + Plain>(&mut self, envs: &mut [Env], rows: u32) {
        let first = envs.first().map_or(0, |env| env.id);
        let all = rows == ALL_ENVS;
        let rows = if all {
            first..first + envs.len()
        } else {
            0..rows.min(self.ring.layout.shape.num_envs) as usize
        };
        for row in rows {
            let input: Input = self.ring.memory.read(self.ring.layout.input(row));
            let index = if all { row } else { input.env as usize }.wrapping_sub(first);
            if let Some(next) = envs.get(index.wrapping_add(1)).filter(|_| all) {
                self.warm(next);
            }
            if let Some(env) = envs.get_mut(index) {
                self.serve_row::<T>(env, row, input);
            }
        }
    }

    /// Fetches an env into the cache while the one before it is stepped.
    fn warm(&self, env: &Env) {
        prefetch(std::ptr::from_ref(env).cast());
        env.game.for_each_hot_line(prefetch);
        self.context.records.prefetch(env.id);
        self.ring.memory.claim(self.ring.layout.legal(env.id), 128);
    }

    /// Does what the request asks of the env. Returns the action taken, or -1, and its log-probability.
    fn advance(&mut self, env: &mut Env, input: Input) -> (i32, f32) {
        let context = &mut *self.context;
        match (self.verb, env.life) {
            (Verb::Reset, _) => {
                let staged = env
                    .staged
                    .take()
                    .filter(|_| input.value & USE_STAGED != 0)
                    .map_or_else(Staged::default, |staged| *staged);
                env.restart(context, (input.value & HAS_SEED != 0).then_some(input.extra), staged);
            }
            (_, Life::Reported) if context.config.autoreset != Autoreset::Disabled => {
                env.restart(context, None, Staged::default())
            }
            _ if env.game.outcome().is_some() => {}
            (Verb::Step, _) if env.step(context, input.value) => {
                return (input.value, f32::from_bits(input.extra as u32));
            }
            (Verb::Step, _) => {}
            (Verb::StepWith, _) => {
                let setup = env.setup(context);
                let (action, logp) =
                    (self.policy.choose(&env.game, setup), self.policy.log_probability(&env.game, setup));
                env.answer(context, action);
                return (action.into(), logp);
            }
        }
        (-1, 0.0)
    }

    fn serve_row<T: Cell + Plain>(&mut self, env: &mut Env, row: usize, input: Input) {
        if env.life == Life::Unstarted && self.verb != Verb::Reset {
            return;
        }
        let (action, logp) = self.advance(env, input);
        self.totals.steps += u64::from(self.verb != Verb::Reset);
        let (outcome, is_playing) = (env.game.outcome(), env.life == Life::Playing);
        let rewards = if is_playing { env.collect_rewards(&self.context.config) } else { [0.0; 2] };
        let ended = is_playing && outcome.is_some();
        if ended {
            self.conclude::<T>(env);
        }

        let (ring, slot) = (&mut *self.ring, self.slot);
        *ring.cell(slot, Column::EnvIds, row) = env.id as i32;
        *ring.cell(slot, Column::Actions, row) = action;
        *ring.cell(slot, Column::Logp, row) = logp;
        *ring.cell(slot, Column::Rewards, row) = rewards;
        *ring.cell(slot, Column::Terminated, row) =
            u8::from(outcome.is_some_and(|outcome| !outcome.is_truncation()));
        *ring.cell(slot, Column::Truncated, row) =
            u8::from(outcome.is_some_and(|outcome| outcome.is_truncation()));
        *ring.cell(slot, Column::Winner, row) =
            outcome.and_then(|outcome| outcome.winner).map_or(-1, |seat| seat.index() as i8);
        *ring.cell(slot, Column::EndReason, row) =
            outcome.map_or(EndReason::None, |outcome| outcome.reason) as u8;
        *ring.cell(slot, Column::EngineStatus, row) =
            outcome.map_or(EngineStatus::Ok, |outcome| outcome.status) as u8;
        self.write_decision::<T>(env, row, ended);
    }

    #[cold]
    fn conclude<T: Cell + Plain>(&mut self, env: &mut Env) {
        let finals: &mut [Observation<T>; 2] = self.ring.memory.get_mut(self.ring.layout.finals(env.id));
        for seat in Seat::BOTH {
            let saturated = env.game.observe(
                env.setup(self.context),
                seat,
                self.context.config.visibility,
                &mut finals[seat],
            );
            self.totals.saturated += u64::from(saturated);
        }
        self.totals.games += 1;
        self.totals.faults +=
            u64::from(env.game.outcome().is_some_and(|outcome| outcome.status != EngineStatus::Ok));
        env.life = Life::Reported;
        if self.context.config.autoreset == Autoreset::SameStep {
            env.restart(self.context, None, Staged::default());
        }
    }

    fn write_decision<T: Cell + Plain>(&mut self, env: &Env, row: usize, ended: bool) {
        let (ring, slot, game, viewer) = (&mut *self.ring, self.slot, &env.game, env.viewer());
        let (actor, kind) =
            game.decision().map_or((-1, -1), |decision| (viewer.index() as i8, decision.kind as i8));
        *ring.cell(slot, Column::Actor, row) = actor;
        *ring.cell(slot, Column::DecisionKind, row) = kind;
        *ring.cell(slot, Column::DecisionId, row) = env.answered[viewer];
        let observation: &mut Observation<T> = ring.cell(slot, Column::Obs, row);
        self.totals.saturated += u64::from(game.observe(
            env.setup(self.context),
            viewer,
            self.context.config.visibility,
            observation,
        ));

        let actions = game.legal_actions();
        let legal: &mut Legal = ring.memory.get_mut(ring.layout.legal(env.id));
        (legal.draw, legal.started, legal.ended, legal.count) =
            (game.policy_draw(env.seed), 1, ended.into(), actions.len() as u16);
        legal.ids[..actions.len()].copy_from_slice(actions);
        if ring.layout.shape.masks {
            let mask: &mut [u8; ACTION_COUNT] = ring.cell(slot, Column::Masks, row);
            mask.fill(0);
            actions.iter().for_each(|&action| mask[usize::from(action)] = 1);
        }
    }
}
