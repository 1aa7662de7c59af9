//! Doing one task from the queue, exactly once.

use super::config::Autoreset;
use super::context::Context;
use super::env::{Env, Staged};
use super::fork::Source;
use super::rows::Transition;
use super::saved::Saved;
use crate::observe::{RowCell, Scratch};
use crate::prefetch::Upcoming;
use crate::recovery::Total;
use crate::ring::{HAS_SEED, OUTBOX, Place, REDEAL, Ring, Task, TaskKind, USE_STAGED};
use std::panic::{AssertUnwindSafe, catch_unwind};
use strum::VariantArray;
use weiss_rules::bots::Policy;
use weiss_rules::state::EngineStatus;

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
    /// Does one task. `envs` are the lane's, of which the first has the id `first`.
    #[inline(always)]
    pub fn perform<T: RowCell>(&mut self, envs: &mut [Env], first: usize, task: Task) {
        let (index, place) = ((task.env as usize).wrapping_sub(first), task.place());
        let is_sound = self.ring.has(place);
        let journal = self.context.records.journal();
        let (Some(kind), Some(env), true) = (TaskKind::from_repr(task.kind), envs.get_mut(index), is_sound)
        else {
            return journal.skip_to(journal.done().wrapping_add(1));
        };
        journal.begin(env.id, &env.progress);
        let is_done = !journal.next_is_fatal()
            && catch_unwind(AssertUnwindSafe(|| self.attempt::<T>(envs, index, kind, task, place))).is_ok();
        let env = &mut envs[index];
        if !is_done {
            self.condemn::<T>(env, kind, task, place);
        }
        self.context.records.save(env.id, &env.progress);
        self.context.records.journal().finish();
    }

    #[inline(always)]
    fn attempt<T: RowCell>(
        &mut self,
        envs: &mut [Env],
        index: usize,
        kind: TaskKind,
        task: Task,
        place: Place,
    ) {
        let env = &mut envs[index];
        let transition = match kind {
            TaskKind::Step | TaskKind::StepWith => env.is_started().then(|| self.step(env, kind, task)),
            TaskKind::Reset => Some(self.reset(env, task)),
            TaskKind::Restore => self.restore(env),
            TaskKind::Fork => {
                let neighbour = (task.value as usize).wrapping_sub(env.id - index);
                self.fork(envs, index, neighbour, task)
            }
            TaskKind::Export => return self.export(env, task),
        };
        if let Some(upcoming) = self.upcoming {
            upcoming.finish();
        }
        if let Some(transition) = transition {
            self.write_row::<T>(&mut envs[index], place, transition);
        }
    }

    /// Ends the game whose task panicked or brings workers down. An episode number is passed over, in case
    /// the next deal was the cause.
    #[cold]
    fn condemn<T: RowCell>(&mut self, env: &mut Env, kind: TaskKind, task: Task, place: Place) {
        let is_fatal = self.context.records.journal().next_is_fatal();
        env.fail(if is_fatal { EngineStatus::Crash } else { EngineStatus::Panic });
        (env.progress.reported, env.progress.episodes) = (0, env.progress.episodes.saturating_add(1));
        if kind == TaskKind::Export {
            self.export(env, task)
        } else {
            self.write_row::<T>(env, place, Transition::NOTHING)
        }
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
        let (action, transition) = if kind == TaskKind::StepWith {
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
