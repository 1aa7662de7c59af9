//! Writing an env's row.

use super::config::Autoreset;
use super::env::{Env, Staged};
use super::tasks::Crew;
use crate::record::Total;
use crate::ring::{Column, ENDED, FIRST_IDS, Legal, Plain, RECORDED};
use std::sync::atomic::Ordering::Relaxed;
use weiss_rules::action::ACTION_COUNT;
use weiss_rules::ids::Seat;
use weiss_rules::observation::{Cell, Observation};
use weiss_rules::random::is_sampled;
use weiss_rules::state::{EndReason, EngineStatus};

/// How many faults' records a share keeps for the daemon to collect.
const KEPT_FAULTS: usize = 16;

pub trait RowCell: Cell + Plain {}
impl<T: Cell + Plain> RowCell for T {}

#[derive(Clone, Copy)]
pub struct Place {
    pub slot: usize,
    pub row: usize,
}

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

impl Crew<'_> {
    #[inline]
    pub fn write_row<T: RowCell>(&mut self, env: &mut Env, place: Place, step: Deed) {
        let (action, logp, is_news) = match step {
            Deed::Played { action, logp } => (action, logp, !env.is_reported()),
            Deed::Copied => (-1, 0.0, false),
        };
        let outcome = env.game.outcome().filter(|_| is_news || env.is_reported());
        let rewards = if is_news { env.collect_rewards(&self.context.config) } else { [0.0; 2] };
        let ending = if is_news && outcome.is_some() { self.conclude::<T>(env) } else { 0 };

        let (ring, Place { slot, row }) = (&mut *self.ring, place);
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
        self.write_decision::<T>(env, place, ending);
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
                config.seed,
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

    #[inline]
    fn write_decision<T: RowCell>(&mut self, env: &Env, Place { slot, row }: Place, ending: u8) {
        let (ring, game, viewer) = (&mut *self.ring, &env.game, env.viewer());
        let (actor, kind) =
            game.decision().map_or((-1, -1), |decision| (viewer.index() as i8, decision.kind as i8));
        *ring.cell(slot, Column::Actor, row) = actor;
        *ring.cell(slot, Column::DecisionKind, row) = kind;
        *ring.cell(slot, Column::DecisionId, row) = env.progress.answered[viewer];
        let observation: &mut Observation<T> = ring.cell(slot, Column::Obs, row);
        let saturated = self.context.camera.observe(
            game,
            env.setup(self.context),
            viewer,
            self.context.config.visibility,
            observation,
        );
        self.context.records.journal().count(Total::Saturated, saturated);

        let actions = game.legal_actions();
        let legal: &mut Legal = ring.memory.get_mut(ring.layout.legal(env.id));
        (legal.draw, legal.started, legal.ending, legal.count) =
            (game.policy_draw(env.progress.policy_seed), 1, ending, actions.len() as u16);
        legal.ids[..FIRST_IDS].copy_from_slice(game.padded_legal_actions::<FIRST_IDS>());
        if let Some(more @ [_, ..]) = actions.get(FIRST_IDS..) {
            legal.ids[FIRST_IDS..actions.len()].copy_from_slice(more);
        }
        if ring.layout.shape.masks {
            let mask: &mut [u8; ACTION_COUNT] = ring.cell(slot, Column::Masks, row);
            mask.fill(0);
            actions.iter().for_each(|&action| mask[usize::from(action)] = 1);
        }
    }
}
