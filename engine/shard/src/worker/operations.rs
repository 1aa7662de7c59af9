//! What each kind of task does to one env.

use super::config::Autoreset;
use super::env::{Env, Staged};
use super::fork::Source;
use super::rows::Transition;
use super::sample::sample;
use super::tasks::Run;
use crate::recovery::Total;
use crate::ring::{HAS_SEED, LATEST, OUTBOX, REDEAL, TaskKind, USE_STAGED};
use strum::VariantArray;
use weiss_rules::bots::Policy;
use weiss_rules::ids::Seat;
use weiss_rules::observation::Visibility;

impl Run<'_> {
    #[inline(always)]
    pub fn step(&mut self, env: &mut Env) -> Transition {
        let context = &mut *self.context;
        self.steps += 1;
        context.records.journal().count(Total::Steps, 1);
        if env.is_reported() && context.config.autoreset != Autoreset::Disabled {
            env.restart(context, None, Staged::default());
            return Transition::NOTHING;
        }
        env.wake(context);
        if env.game.outcome().is_some() {
            return Transition::NOTHING;
        }
        let (game, seed) = (&env.game, env.progress.policy_seed);
        let (action, shown, logp) = match self.kind {
            TaskKind::Step => {
                let input = self.ring.inputs().get(env.id);
                let Some(action) = env.accept(&context.config, input) else { return Transition::NOTHING };
                (action, input, 0.0)
            }
            TaskKind::Sample => {
                let (start, legal, logits) =
                    (self.ring.inputs().get(env.id), game.legal_actions(), self.ring.logits());
                let logits = logits.part((start as usize).min(logits.count() - legal.len()), legal.len());
                let (index, logp) =
                    sample(&logits, game.policy_draw(seed), self.task.value == 1, &mut self.scratch.sums);
                (legal[index], legal[index].into(), logp)
            }
            _ => {
                let policy = *Policy::VARIANTS.get(self.task.value as usize).unwrap_or(&Policy::First);
                let action = context.writer.choose(policy, game, env.setup(context), seed);
                (action, action.into(), policy.log_probability(game, env.setup(context)))
            }
        };
        env.answer(context, action);
        Transition::Played { action: shown, logp }
    }

    #[inline(never)]
    pub fn observe(&mut self, env: &mut Env) {
        env.wake(self.context);
        let viewer = usize::try_from(self.task.value).map_or(env.viewer(), |seat| Seat::BOTH[seat % 2]);
        let visibility = match self.task.extra {
            0 => self.context.config.visibility,
            1 => Visibility::Public,
            _ => Visibility::Full,
        };
        self.write_observation(env, (viewer, visibility), (self.sheet.observation(self.row), LATEST));
    }

    #[inline(never)]
    pub fn export(&mut self, env: &mut Env) {
        if env.is_started() {
            env.wake(self.context);
            self.context.records.export(env.id, &env.game, &env.progress, self.task.value as usize);
        }
    }

    fn seed(&self) -> Option<u64> {
        self.task.has(HAS_SEED).then_some(self.task.extra)
    }

    #[inline(never)]
    pub fn reset(&mut self, env: &mut Env) -> Transition {
        let (seed, staged) = (self.seed(), env.staged.take().filter(|_| self.task.has(USE_STAGED)));
        env.restart(self.context, seed, staged.map_or_else(Staged::default, |staged| *staged));
        Transition::NOTHING
    }

    #[inline(never)]
    pub fn restore(&mut self, env: &mut Env) -> Option<Transition> {
        let saved = env.staged.take()?.saved?;
        env.restore(self.context, &saved);
        Some(Transition::Copied)
    }

    /// The copy goes to the env of this index among the lane's.
    #[inline(never)]
    pub fn fork(&mut self, envs: &mut [Env], index: usize) -> Option<Transition> {
        let (task, seed) = (self.task, self.seed());
        let neighbour = (task.value as usize).wrapping_sub(envs[0].id);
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
        env.fork(self.context, source, seed, task.has(REDEAL));
        Some(Transition::Copied)
    }
}
