//! Doing one task from the queue, exactly once.

use super::config::Autoreset;
use super::context::Context;
use super::env::{Env, Staged};
use super::fork::Source;
use super::rows::Deed;
use super::saved::Saved;
use crate::camera::Scratch;
use crate::prefetch::Upcoming;
use crate::record::Total;
use crate::ring::{HAS_SEED, OUTBOX, Place, REDEAL, Ring, RowCell, Task, USE_STAGED, Verb};
use std::panic::{AssertUnwindSafe, catch_unwind};
use strum::VariantArray;
use weiss_rules::bots::Policy;
use weiss_rules::state::EngineStatus;

pub struct Crew<'a> {
    pub context: &'a mut Context,
    pub ring: &'a mut Ring,
    pub faults: &'a mut Vec<Saved>,
    pub scratch: Option<&'a mut Scratch>,
    /// The game of a later task.
    pub upcoming: Option<Upcoming>,
}

impl Crew<'_> {
    /// `envs` are the lane's, of which the first has the id `first`.
    #[inline(always)]
    pub fn perform<T: RowCell>(&mut self, envs: &mut [Env], first: usize, task: Task) {
        let (index, place) = ((task.env as usize).wrapping_sub(first), task.place());
        let is_sound = self.ring.has(place);
        let journal = self.context.records.journal();
        let (Some(verb), Some(env), true) = (Verb::from_repr(task.verb), envs.get_mut(index), is_sound)
        else {
            return journal.skip_to(journal.done().wrapping_add(1));
        };
        journal.begin(env.id, &env.progress);
        let is_done = !journal.next_is_fatal()
            && catch_unwind(AssertUnwindSafe(|| self.attempt::<T>(envs, index, verb, task, place))).is_ok();
        let env = &mut envs[index];
        if !is_done {
            self.condemn::<T>(env, verb, task, place);
        }
        self.context.records.save(env.id, &env.progress);
        self.context.records.journal().finish();
    }

    #[inline(always)]
    fn attempt<T: RowCell>(&mut self, envs: &mut [Env], index: usize, verb: Verb, task: Task, place: Place) {
        let env = &mut envs[index];
        let deed = match verb {
            Verb::Step | Verb::StepWith => env.is_started().then(|| self.step(env, verb, task)),
            Verb::Reset => Some(self.reset(env, task)),
            Verb::Restore => self.restore(env),
            Verb::Fork => {
                let neighbour = (task.value as usize).wrapping_sub(env.id - index);
                self.fork(envs, index, neighbour, task)
            }
            Verb::Export => return self.export(env, task),
        };
        if let Some(upcoming) = self.upcoming {
            upcoming.finish();
        }
        if let Some(deed) = deed {
            self.write_row::<T>(&mut envs[index], place, deed);
        }
    }

    /// Ends the game whose task panicked or brings workers down. An episode number is passed over, in case
    /// the next deal was the cause.
    #[cold]
    fn condemn<T: RowCell>(&mut self, env: &mut Env, verb: Verb, task: Task, place: Place) {
        let is_fatal = self.context.records.journal().next_is_fatal();
        env.fail(if is_fatal { EngineStatus::Crash } else { EngineStatus::Panic });
        (env.progress.reported, env.progress.episodes) = (0, env.progress.episodes.saturating_add(1));
        if verb == Verb::Export {
            self.export(env, task)
        } else {
            self.write_row::<T>(env, place, Deed::NOTHING)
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
    fn step(&mut self, env: &mut Env, verb: Verb, task: Task) -> Deed {
        let context = &mut *self.context;
        context.records.journal().count(Total::Steps, 1);
        if env.is_reported() && context.config.autoreset != Autoreset::Disabled {
            env.restart(context, None, Staged::default());
            return Deed::NOTHING;
        }
        env.wake(context);
        if env.game.outcome().is_some() {
            return Deed::NOTHING;
        }
        let (action, deed) = if verb == Verb::StepWith {
            let (policy, setup) =
                (Policy::VARIANTS.get(task.value as usize).unwrap_or(&Policy::First), env.setup(context));
            let action = context.camera.choose(*policy, &env.game, setup, env.progress.policy_seed);
            (action, Deed::Played { action: action.into(), logp: policy.log_probability(&env.game, setup) })
        } else if let Some(action) = env.accept(&context.config, task.value) {
            (action, Deed::Played { action: task.value, logp: f32::from_bits(task.extra as u32) })
        } else {
            return Deed::NOTHING;
        };
        env.answer(context, action);
        deed
    }

    #[inline(never)]
    fn reset(&mut self, env: &mut Env, task: Task) -> Deed {
        let staged = env.staged.take().filter(|_| task.has(USE_STAGED));
        env.restart(
            self.context,
            task.has(HAS_SEED).then_some(task.extra),
            staged.map_or_else(Staged::default, |staged| *staged),
        );
        Deed::NOTHING
    }

    #[inline(never)]
    fn restore(&mut self, env: &mut Env) -> Option<Deed> {
        let saved = env.staged.take()?.saved?;
        env.restore(self.context, &saved);
        Some(Deed::Copied)
    }

    /// `neighbour` is the index of the source, if that is an env of this lane.
    #[inline(never)]
    fn fork(&mut self, envs: &mut [Env], index: usize, neighbour: usize, task: Task) -> Option<Deed> {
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
        Some(Deed::Copied)
    }
}
