//! Writing an env's row.

use super::config::Autoreset;
use super::env::{Env, Staged};
use super::tasks::TaskRunner;
use crate::observe::RowCell;
use crate::recovery::Total;
use crate::ring::{Column, ENDED, FIRST_IDS, Legal, Place, RECORDED, Row};
use std::sync::atomic::Ordering::Relaxed;
use weiss_rules::ids::Seat;
use weiss_rules::observation::{Observation, Visibility};
use weiss_rules::random::is_sampled;
use weiss_rules::state::{EndReason, EngineStatus, Outcome};

/// How many faults' records a lane keeps for the daemon to collect.
const KEPT_FAULTS: usize = 16;

/// What a task did to its env.
#[derive(Clone, Copy)]
pub enum Transition {
    Played {
        action: i32,
        logp: f32,
    },
    /// The game came from elsewhere. Its rewards, and an ending that no row has told yet, wait for the next step.
    Copied,
}

impl Transition {
    pub const NOTHING: Transition = Transition::Played { action: -1, logp: 0.0 };
}

impl TaskRunner<'_> {
    /// Returns the bits of [`Legal::ending`]. A row that `is_read_soon` stays in the caches.
    #[inline(never)]
    pub fn write_row<T: RowCell>(
        &mut self,
        env: &mut Env,
        place: Place,
        step: Transition,
        is_read_soon: bool,
    ) -> u8 {
        let (action, logp, is_news) = match step {
            Transition::Played { action, logp } => (action, logp, !env.is_reported()),
            Transition::Copied => (-1, 0.0, false),
        };
        let outcome = env.game.outcome().filter(|_| is_news || env.is_reported());
        let rewards = if is_news { env.collect_rewards(&self.context.config) } else { [0.0; 2] };
        let ending = if is_news && outcome.is_some() { self.conclude::<T>(env) } else { 0 };

        let (game, viewer) = (&env.game, env.viewer());
        let (actor, decision_kind) =
            game.decision().map_or((-1, -1), |decision| (viewer.index() as i8, decision.kind as i8));
        let row = Row {
            env_id: env.id as i32,
            actor,
            decision_kind,
            decision_id: env.progress.answered[viewer],
            rewards,
            terminated: outcome.is_some_and(|outcome| !outcome.is_truncation()),
            truncated: outcome.is_some_and(Outcome::is_truncation),
            winner: outcome.and_then(|outcome| outcome.winner).map_or(-1, |seat| seat.index() as i8),
            end_reason: outcome.map_or(EndReason::None, |outcome| outcome.reason) as u8,
            engine_status: outcome.map_or(EngineStatus::Ok, |outcome| outcome.status) as u8,
            action,
            logp,
        };
        self.ring.write_row(place, &row, game.legal_actions());
        let view = (viewer, self.context.config.visibility);
        self.write_observation::<T>(env, view, self.ring.entry(place, Column::Obs), is_read_soon);
        ending
    }

    #[inline(always)]
    pub fn write_observation<T: RowCell>(
        &mut self,
        env: &Env,
        (viewer, visibility): (Seat, Visibility),
        offset: usize,
        is_read_soon: bool,
    ) {
        let (context, into) = (&*self.context, T::observation(self.scratch));
        let saturated = context.writer.observe(&env.game, env.setup(context), viewer, visibility, into);
        self.scratch.send::<T>(&self.ring.memory, offset, is_read_soon);
        if saturated > 0 {
            context.records.journal().count(Total::Saturated, saturated);
        }
    }

    /// Returns the bits of [`Legal::ending`].
    #[cold]
    fn conclude<T: RowCell>(&mut self, env: &mut Env) -> u8 {
        for seat in Seat::BOTH {
            let offset = self.ring.layout.finals(env.id) + seat.index() * size_of::<Observation<T>>();
            self.write_observation::<T>(env, (seat, self.context.config.visibility), offset, true);
        }
        let (context, ring) = (&mut *self.context, self.ring);
        env.progress.reported = 1;
        let is_fault = env.game.outcome().is_some_and(|outcome| outcome.status != EngineStatus::Ok);
        if is_fault && self.faults.len() < KEPT_FAULTS {
            self.faults.push(env.save(context));
        }
        context.records.journal().count(Total::Games, 1);
        context.records.journal().count(Total::Faults, is_fault.into());
        let config = &context.config;
        let is_recorded = config.shape.records
            && env.progress.failure == 0
            && is_sampled(
                env.seed,
                env.id as u32,
                env.progress.episodes,
                f64::from_bits(ring.header().record_rate.load(Relaxed)),
            );
        if is_recorded {
            let (records, copy) = (&context.records, ring.layout.finished(env.id));
            copy.set_progress(&ring.memory, &env.progress);
            records.of(env.id).copy_episode(&records.memory, env.progress.extent, &ring.memory, copy);
        }
        if config.autoreset == Autoreset::SameStep {
            env.restart(context, None, Staged::default());
        }
        ENDED | if is_recorded { RECORDED } else { 0 }
    }

    #[inline(always)]
    pub fn write_legal(&mut self, env: &Env, ending: u8) {
        let (ring, game, actions) = (self.ring, &env.game, env.game.legal_actions());
        let (draw, count) = (game.policy_draw(env.progress.policy_seed), actions.len() as u16);
        let legal = Legal { draw, started: 1, ending, count, ids: *game.padded_legal_actions() };
        ring.memory.write(ring.layout.legal(env.id), &legal);
        if actions.len() > FIRST_IDS {
            ring.set_many_ids(env.id, actions);
        }
    }
}
