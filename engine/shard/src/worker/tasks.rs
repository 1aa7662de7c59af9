//! Doing one task from the queue, exactly once.

use super::config::Autoreset;
use super::context::Context;
use super::env::{Env, Staged};
use super::fork::Source;
use super::rows::Transition;
use super::saved::Saved;
use crate::observe::Scratch;
use crate::prefetch::Upcoming;
use crate::recovery::Total;
use crate::ring::{
    Column, HAS_SEED, LATEST, OUTBOX, Place, REDEAL, Ring, STRETCH_STEPS, Task, TaskKind, USE_STAGED,
};
use std::panic::{AssertUnwindSafe, catch_unwind};
use strum::VariantArray;
use weiss_rules::bots::Policy;
use weiss_rules::ids::Seat;
use weiss_rules::observation::Visibility;
use weiss_rules::state::EngineStatus;

/// The most steps of one pool in a row, so that a huge pool cannot keep a small one waiting. A part of a playout has this many.
pub const TURN: u32 = 64;

/// All that a task needs but the envs.
pub struct TaskRunner<'a> {
    pub context: &'a mut Context,
    pub ring: &'a Ring,
    pub faults: &'a mut Vec<Saved>,
    pub scratch: &'a mut Scratch,
    /// The game of a later task.
    pub upcoming: Option<Upcoming>,
}

impl TaskRunner<'_> {
    /// Does a task, or the next part of a long one. `envs` are the lane's, of which the first has the id `first`.
    #[inline(always)]
    pub fn perform(&mut self, envs: &mut [Env], first: usize, task: Task) {
        let (index, journal) = ((task.env as usize).wrapping_sub(first), self.context.records.journal());
        let kind = TaskKind::from_repr(task.kind).filter(|&kind| self.has_room(kind, task.place()));
        let (Some(kind), Some(env)) = (kind, envs.get_mut(index)) else {
            return journal.skip_to(journal.done().wrapping_add(1));
        };
        journal.begin(env.id, &env.progress);
        let attempted = (!journal.next_is_fatal())
            .then(|| catch_unwind(AssertUnwindSafe(|| self.attempt(envs, index, kind, task))).ok());
        let env = &mut envs[index];
        let is_last = attempted.flatten().unwrap_or_else(|| self.condemn(env, kind, task));
        self.context.records.save(env.id, &env.progress);
        self.context.records.journal().finish(is_last);
    }

    /// Whether the ring has the place for the task's next row.
    #[inline(always)]
    fn has_room(&self, kind: TaskKind, place: Place) -> bool {
        if kind != TaskKind::Rollout {
            return self.ring.has(place);
        }
        self.ring.stretch(place.row).is_some()
            && place.slot < self.ring.layout.shape.flight_slot()
            && self.context.records.journal().parts_done() < STRETCH_STEPS
    }

    /// Returns whether the task is finished.
    #[inline(always)]
    fn attempt(&mut self, envs: &mut [Env], index: usize, kind: TaskKind, task: Task) -> bool {
        let env = &mut envs[index];
        let transition = match kind {
            TaskKind::Step | TaskKind::StepWith | TaskKind::Rollout => {
                env.is_started().then(|| self.step(env, kind, task))
            }
            TaskKind::Playout if env.is_started() => match self.play_out(env, task) {
                None => return false,
                last => last,
            },
            TaskKind::Playout => None,
            TaskKind::Reset => Some(self.reset(env, task)),
            TaskKind::Restore => self.restore(env),
            TaskKind::Fork => {
                let neighbour = (task.value as usize).wrapping_sub(env.id - index);
                self.fork(envs, index, neighbour, task)
            }
            TaskKind::Export => {
                self.export(env, task);
                None
            }
            TaskKind::Observe => {
                self.observe(env, task);
                None
            }
        };
        if let Some(upcoming) = self.upcoming {
            upcoming.finish();
        }
        transition.is_none_or(|transition| self.report(&mut envs[index], kind, task, transition))
    }

    /// Writes the task's next row, and returns whether that finishes it.
    #[inline(always)]
    fn report(&mut self, env: &mut Env, kind: TaskKind, task: Task, transition: Transition) -> bool {
        let (place, step) = (task.place(), self.context.records.journal().parts_done());
        let stretch = if kind == TaskKind::Rollout { self.ring.stretch(place.row) } else { None };
        let row = place.row + stretch.map_or(0, |_| step);
        let ending = self.write_row(env, Place { row, ..place }, transition, stretch.is_some());
        let goes_on = stretch.is_some_and(|stretch| stretch.add(step, &env.game, &self.scratch.actions))
            && ending == 0
            && step as u64 + 1 < task.extra;
        if !goes_on {
            self.write_legal(env, ending);
        }
        !goes_on
    }

    /// Ends the game whose task panicked or brings workers down, and returns whether the task is finished. An episode
    /// number is passed over, in case the next deal was the cause.
    #[cold]
    fn condemn(&mut self, env: &mut Env, kind: TaskKind, task: Task) -> bool {
        let is_fatal = self.context.records.journal().next_is_fatal();
        env.fail(if is_fatal { EngineStatus::Crash } else { EngineStatus::Panic });
        (env.progress.reported, env.progress.episodes) = (0, env.progress.episodes.saturating_add(1));
        match kind {
            TaskKind::Export => self.export(env, task),
            TaskKind::Observe => self.observe(env, task),
            _ => return self.report(env, kind, task, Transition::NOTHING),
        }
        true
    }

    /// Takes a turn's steps at most, and returns the last if the game is then over.
    #[inline(never)]
    fn play_out(&mut self, env: &mut Env, task: Task) -> Option<Transition> {
        (0..TURN).find_map(|_| {
            let transition = self.step(env, TaskKind::Playout, task);
            env.game.outcome().map(|_| transition)
        })
    }

    #[inline(never)]
    fn observe(&mut self, env: &mut Env, task: Task) {
        env.wake(self.context);
        let viewer = usize::try_from(task.value).map_or(env.viewer(), |seat| Seat::BOTH[seat % 2]);
        let visibility = match task.extra {
            0 => self.context.config.visibility,
            1 => Visibility::Public,
            _ => Visibility::Full,
        };
        let offset = self.ring.entry(task.place(), Column::Obs);
        self.write_observation(env, (viewer, visibility), (offset, LATEST), true);
    }

    #[inline(never)]
    fn export(&mut self, env: &mut Env, task: Task) {
        if env.is_started() {
            env.wake(self.context);
            self.context.records.export(env.id, &env.game, &env.progress, task.value as usize);
        }
    }

    #[inline(always)]
    fn step(&mut self, env: &mut Env, kind: TaskKind, task: Task) -> Transition {
        let context = &mut *self.context;
        context.records.journal().count(Total::Steps, 1);
        if env.is_reported() && context.config.autoreset != Autoreset::Disabled {
            env.restart(context, None, Staged::default());
            return Transition::NOTHING;
        }
        env.wake(context);
        if env.game.outcome().is_some() {
            return Transition::NOTHING;
        }
        let (action, transition) = if kind != TaskKind::Step {
            let (policy, setup) =
                (Policy::VARIANTS.get(task.value as usize).unwrap_or(&Policy::First), env.setup(context));
            let action = context.writer.choose(*policy, &env.game, setup, env.progress.policy_seed);
            (
                action,
                Transition::Played { action: action.into(), logp: policy.log_probability(&env.game, setup) },
            )
        } else if let Some(action) = env.accept(&context.config, task.value) {
            (action, Transition::Played { action: task.value, logp: f32::from_bits(task.extra as u32) })
        } else {
            return Transition::NOTHING;
        };
        env.answer(context, action);
        transition
    }

    #[inline(never)]
    fn reset(&mut self, env: &mut Env, task: Task) -> Transition {
        let staged = env.staged.take().filter(|_| task.has(USE_STAGED));
        env.restart(
            self.context,
            task.has(HAS_SEED).then_some(task.extra),
            staged.map_or_else(Staged::default, |staged| *staged),
        );
        Transition::NOTHING
    }

    #[inline(never)]
    fn restore(&mut self, env: &mut Env) -> Option<Transition> {
        let saved = env.staged.take()?.saved?;
        env.restore(self.context, &saved);
        Some(Transition::Copied)
    }

    /// `neighbour` is the index of the source, if that is an env of this lane.
    #[inline(never)]
    fn fork(&mut self, envs: &mut [Env], index: usize, neighbour: usize, task: Task) -> Option<Transition> {
        let (env, source) = if task.has(USE_STAGED) {
            (&mut envs[index], Source::Staged)
        } else if task.has(OUTBOX) {
            (&mut envs[index], Source::Outbox(task.value as usize))
        } else if neighbour == index {
            (&mut envs[index], Source::Itself)
        } else {
            let [env, other] = envs.get_disjoint_mut([index, neighbour]).ok()?;
            (env, Source::Neighbour(other))
        };
        env.fork(self.context, source, task.has(HAS_SEED).then_some(task.extra), task.has(REDEAL));
        Some(Transition::Copied)
    }
}
