//! Writing an env's row.

use super::config::Autoreset;
use super::env::{Env, Staged};
use super::tasks::Crew;
use crate::record::Total;
use crate::ring::{ENDED, FIRST_IDS, Legal, Place, RECORDED, RowCell};
use std::sync::atomic::Ordering::Relaxed;
use weiss_rules::ids::Seat;
use weiss_rules::observation::Observation;
use weiss_rules::random::is_sampled;
use weiss_rules::state::{EndReason, EngineStatus, Outcome};

/// How many faults' records a share keeps for the daemon to collect.
const KEPT_FAULTS: usize = 16;

/// What a task did to its env.
#[derive(Clone, Copy)]
pub enum Deed {
    Played {
        action: i32,
        logp: f32,
    },
    /// The game came from elsewhere. Its rewards, and an ending that no row has told yet, wait for the next step.
    Copied,
}

impl Deed {
    pub const NOTHING: Deed = Deed::Played { action: -1, logp: 0.0 };
}

/// The columns from `terminated` to `engine_status`.
#[inline(always)]
fn ending_of(outcome: Option<Outcome>) -> (u8, u8, i8, u8, u8) {
    let Some(outcome) = outcome else { return (0, 0, -1, EndReason::None as u8, EngineStatus::Ok as u8) };
    let (truncated, winner) = (outcome.is_truncation(), outcome.winner.map_or(-1, |seat| seat.index() as i8));
    ((!truncated).into(), truncated.into(), winner, outcome.reason as u8, outcome.status as u8)
}

impl Crew<'_> {
    #[inline(never)]
    pub fn write_row<T: RowCell>(&mut self, env: &mut Env, place: Place, step: Deed) {
        let (action, logp, is_news) = match step {
            Deed::Played { action, logp } => (action, logp, !env.is_reported()),
            Deed::Copied => (-1, 0.0, false),
        };
        let outcome = env.game.outcome().filter(|_| is_news || env.is_reported());
        let rewards = if is_news { env.collect_rewards(&self.context.config) } else { [0.0; 2] };
        let ending = if is_news && outcome.is_some() { self.conclude::<T>(env) } else { 0 };
        self.write_legal(env, ending);

        let (context, row, game, viewer) =
            (&mut *self.context, self.ring.row::<T>(place), &env.game, env.viewer());
        (*row.env_id, *row.action, *row.logp, *row.rewards) = (env.id as i32, action, logp, rewards);
        (*row.terminated, *row.truncated, *row.winner, *row.end_reason, *row.engine_status) =
            ending_of(outcome);
        (*row.actor, *row.decision_kind) =
            game.decision().map_or((-1, -1), |decision| (viewer.index() as i8, decision.kind as i8));
        *row.decision_id = env.progress.answered[viewer];
        if let Some(mask) = row.mask {
            mask.fill(0);
            game.legal_actions().iter().for_each(|&action| mask[usize::from(action)] = 1);
        }
        let target = self.scratch.as_mut().map_or(&mut *row.obs, |scratch| scratch.row());
        let saturated =
            context.camera.observe(game, env.setup(context), viewer, context.config.visibility, target);
        if let Some(scratch) = &mut self.scratch {
            scratch.send(row.obs);
        }
        if saturated > 0 {
            context.records.journal().count(Total::Saturated, saturated);
        }
    }

    /// Returns the bits of [`Legal::ending`].
    #[cold]
    fn conclude<T: RowCell>(&mut self, env: &mut Env) -> u8 {
        let (context, ring) = (&mut *self.context, &mut *self.ring);
        let finals: &mut [Observation<T>; 2] = ring.memory.get_mut(ring.layout.finals(env.id));
        for seat in Seat::BOTH {
            let saturated = context.camera.observe(
                &env.game,
                env.setup(context),
                seat,
                context.config.visibility,
                &mut finals[seat],
            );
            context.records.journal().count(Total::Saturated, saturated);
        }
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
            let records = &context.records;
            records.of(env.id).publish(
                &records.memory,
                env.progress,
                &mut ring.memory,
                ring.layout.finished(env.id),
            );
        }
        if config.autoreset == Autoreset::SameStep {
            env.restart(context, None, Staged::default());
        }
        ENDED | if is_recorded { RECORDED } else { 0 }
    }

    #[inline(always)]
    fn write_legal(&mut self, env: &Env, ending: u8) {
        let (ring, game, actions) = (&mut *self.ring, &env.game, env.game.legal_actions());
        let legal: &mut Legal = ring.memory.get_mut(ring.layout.legal(env.id));
        (legal.draw, legal.started, legal.ending, legal.count) =
            (game.policy_draw(env.progress.policy_seed), 1, ending, actions.len() as u16);
        legal.ids = *game.padded_legal_actions();
        if actions.len() > FIRST_IDS {
            ring.set_many_ids(env.id, actions);
        }
    }
}
