//! Making an env's game a copy of another's.

use super::context::Context;
use super::env::Env;
use crate::recovery::{Progress, Record};
use std::sync::Arc;
use weiss_rules::state::EngineStatus;

pub enum Source<'a> {
    /// The env's own game.
    Itself,
    Neighbour(&'a mut Env),
    /// An entry of a lane's outbox.
    Outbox(usize),
    Staged,
}

impl Env {
    /// The copy is a new episode of this env, which keeps its decks for the episodes after it.
    pub fn fork(&mut self, context: &mut Context, source: Source, seed: Option<u64>, redeal: bool) {
        let seed = seed.unwrap_or_else(|| self.next_seed());
        let episodes = self.progress.episodes.saturating_add(1);
        if self.copy(context, source).is_none() {
            self.fail(EngineStatus::Panic);
        }
        (self.progress.episodes, self.progress.policy_seed) = (episodes, seed);
        if redeal && self.game.outcome().is_none() {
            let (record, extent) = (context.records.of(self.id), &mut self.progress.extent);
            if record.add_redeal(&context.records.memory, extent, extent.steps, seed) {
                self.game.redeal(context.setup(&self.matchup), seed);
            } else {
                self.fail(EngineStatus::Overflow);
            }
        }
    }

    /// Fails only for a client that breaks the protocol.
    fn copy(&mut self, context: &mut Context, source: Source) -> Option<()> {
        match source {
            Source::Itself => self.is_started().then(|| self.wake(context)),
            Source::Staged => self.staged.take()?.saved.map(|saved| self.load(context, &saved)),
            Source::Neighbour(other) => other.is_started().then(|| {
                other.wake(context);
                self.game = other.game;
                self.matchup.clone_from(&other.matchup);
                self.adopt(context, context.records.of(other.id), other.progress);
            }),
            Source::Outbox(entry) => {
                let record = context.records.import(entry, &mut self.game)?;
                let (progress, decks) =
                    (record.progress(&context.records.memory), record.decks(&context.records.memory));
                self.adopt(context, record, progress);
                self.matchup = context
                    .matchup(&decks)
                    .ok()
                    .or_else(|| (progress.failure != 0).then(|| Arc::clone(&self.matchup)))?;
                Some(())
            }
        }
    }

    fn adopt(&mut self, context: &mut Context, record: Record, progress: Progress) {
        context.records.back_up(self.id, &self.progress);
        let own = context.records.of(self.id);
        record.copy_episode(&context.records.memory, progress.extent, &context.records.memory, own);
        (self.progress, self.asleep) = (progress, false);
    }
}
