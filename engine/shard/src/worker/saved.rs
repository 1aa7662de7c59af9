//! An env as a snapshot holds it, and the replays that turn records back into games.

use super::context::Context;
use super::env::Env;
use crate::record::{Extent, Progress, decks_of, listed};
use serde::{Deserialize, Serialize};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use strum::VariantArray;
use weiss_rules::catalog::Matchup;
use weiss_rules::episode::Episode;
use weiss_rules::event::Event;
use weiss_rules::state::EngineStatus;
use weiss_rules::{Game, Table};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved {
    pub episode: Episode,
    /// The decks of the episodes to come.
    pub decks: [Vec<u16>; 2],
    pub progress: Progress,
    pub fingerprint: u64,
}

fn failure(progress: &Progress) -> Option<EngineStatus> {
    EngineStatus::VARIANTS
        .get(usize::from(progress.failure))
        .copied()
        .filter(|&status| status != EngineStatus::Ok)
}

impl Context {
    /// Plays the episode into `game`, and returns its cards.
    pub fn replay(
        &mut self,
        episode: &Episode,
        game: &mut Game,
        sink: Option<&mut Vec<Event>>,
    ) -> Result<Arc<Matchup>, String> {
        let matchup = self.matchup_of(&episode.opening.decks())?;
        let setup = self.setup(&matchup);
        let table = Table::new(game, setup);
        let mut table = if let Some(sink) = sink { table.with_sink(sink) } else { table };
        catch_unwind(AssertUnwindSafe(|| episode.replay(&mut table, |_, _| {})))
            .unwrap_or_else(|_| Err("the engine panicked".into()))?;
        Ok(matchup)
    }

    /// Whether it can be restored here, and would be the game that was saved.
    pub fn check(&mut self, saved: &Saved) -> Result<(), String> {
        self.matchup_of(&saved.decks)?;
        if failure(&saved.progress).is_some() {
            return Ok(());
        }
        let mut game = Game::default();
        let matchup = self.replay(&saved.episode, &mut game, None)?;
        let setup = self.setup(&matchup);
        let is_same = game.fingerprint(setup) == saved.fingerprint;
        let is_sound =
            saved.progress.episodes > 0 && (saved.progress.reported == 0 || game.outcome().is_some());
        (is_same && is_sound).then_some(()).ok_or_else(|| "it leads to another position".into())
    }
}

impl Env {
    pub fn episode(&self, context: &Context) -> Episode {
        context.records.of(self.id).episode(&context.records.memory, self.progress.extent)
    }

    /// Rebuilds the game that an earlier worker was playing.
    #[inline]
    pub fn wake(&mut self, context: &mut Context) {
        if self.asleep {
            self.rebuild(context);
        }
    }

    #[cold]
    fn rebuild(&mut self, context: &mut Context) {
        self.asleep = false;
        if let Some(status) = failure(&self.progress) {
            return self.fail(status);
        }
        match context.replay(&self.episode(context), &mut self.game, None) {
            Ok(matchup) => self.matchup = matchup,
            Err(_) => self.fail(EngineStatus::Panic),
        }
    }

    pub fn save(&self, context: &Context) -> Saved {
        Saved {
            episode: self.episode(context),
            decks: listed(&decks_of(&self.decks)),
            progress: self.progress,
            fingerprint: self.game.fingerprint(self.setup(context)),
        }
    }

    /// Takes on the episode and the progress of one that has passed [`Context::check`].
    pub fn load(&mut self, context: &mut Context, saved: &Saved) {
        context.records.back_up(self.id, &self.progress);
        let (episode, record) = (&saved.episode, context.records.of(self.id));
        self.progress = saved.progress;
        let matchup = context.matchup_of(&episode.opening.decks());
        let (memory, mut extent) =
            (&mut context.records.memory, Extent { steps: episode.steps, ..Extent::default() });
        let fits = matchup.is_ok_and(|matchup| {
            record.begin(memory, episode.opening.start(episode.seed), &matchup);
            episode.actions.iter().all(|&action| record.add_action(memory, &mut extent, action))
                && episode
                    .redeals
                    .iter()
                    .all(|&(step, seed)| record.add_redeal(memory, &mut extent, step, seed))
        });
        self.progress.extent = extent;
        if fits { self.rebuild(context) } else { self.fail(EngineStatus::Overflow) }
    }

    pub fn restore(&mut self, context: &mut Context, saved: &Saved) {
        self.load(context, saved);
        if let Ok(decks) = context.matchup_of(&saved.decks) {
            self.decks = decks;
            self.note_decks(context);
        }
    }
}
