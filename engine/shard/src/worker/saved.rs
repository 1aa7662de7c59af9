//! An env as a snapshot holds it, and the replays that turn records back into games.

use super::context::Context;
use super::env::Env;
use super::lineup::{Deal, Opponent};
use crate::recovery::{Extent, Progress, Record, decks_of, listed};
use serde::{Deserialize, Serialize};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use strum::VariantArray;
use weiss_rules::catalog::{CardKey, Matchup};
use weiss_rules::episode::Episode;
use weiss_rules::event::Event;
use weiss_rules::ids::Seat;
use weiss_rules::observation::Visibility;
use weiss_rules::state::EngineStatus;
use weiss_rules::stored::GameState;
use weiss_rules::{Game, Table};

/// An env's game, and what it needs to go on.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved {
    pub episode: Episode,
    /// Where the episode has led. A game that was thrown away has none, and an env is loaded without it.
    pub state: Option<Box<GameState>>,
    /// The decks and the seed of the episodes to come. An env that is restored without them keeps its own.
    pub decks: Option<[Vec<CardKey>; 2]>,
    pub seed: Option<u64>,
    pub progress: Progress,
    /// Who plays seat 1. A game that is loaded without one draws one.
    pub opponent: Option<Opponent>,
}

/// Makes a panic an error.
pub fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("the engine cannot play it".into()))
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
        let matchup = self.matchup_of(&episode.opening.decks)?;
        let setup = self.setup(&matchup);
        let table = Table::new(game, setup);
        let mut table = if let Some(sink) = sink { table.with_sink(sink) } else { table };
        guarded(|| episode.replay(&mut table, |_, _| {}))?;
        Ok(matchup)
    }

    /// Whether it can be restored here, and its episode leads to its state, if it has one.
    pub fn check(&mut self, saved: &Saved) -> Result<(), String> {
        saved.decks.as_ref().map(|decks| self.matchup_of(decks)).transpose()?;
        if failure(&saved.progress).is_some() {
            return Ok(());
        }
        let mut game = Game::default();
        let matchup = self.replay(&saved.episode, &mut game, None)?;
        let setup = self.setup(&matchup);
        if saved.progress.episodes == 0 || (saved.progress.reported != 0 && game.outcome().is_none()) {
            return Err("its counters do not fit it".into());
        } else if !Record::has_room_for(self.config.shape.max_decisions, &saved.episode.opening) {
            return Err("its state is too large".into());
        } else if saved.state.as_ref().is_some_and(|state| **state != GameState::of(&game, setup)) {
            return Err("it leads to another state".into());
        } else if saved.episode.opening.state.is_none() {
            return Ok(());
        }
        // The engine did not come to this state itself, so it is tried out.
        guarded(|| {
            for seat in Seat::BOTH {
                game.view(setup, seat, Visibility::Public);
            }
            game.legal_actions().iter().for_each(|&action| Table::new(&mut { game }, setup).act(action));
            Ok(())
        })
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
            state: (self.progress.failure == 0)
                .then(|| Box::new(GameState::of(&self.game, self.setup(context)))),
            decks: match &self.deal {
                Deal::Fixed(decks) => Some(listed(&decks_of(decks))),
                Deal::Drawn(_) => None,
            },
            seed: Some(self.seed),
            progress: self.progress,
            opponent: Some(Opponent { player: self.progress.player, label: self.progress.opponent }),
        }
    }

    /// Takes on the episode and the progress of one that has passed [`Context::check`].
    pub fn load(&mut self, context: &mut Context, saved: &Saved) {
        context.records.back_up(self.id, &self.progress);
        let (episode, record) = (&saved.episode, context.records.of(self.id));
        self.progress = saved.progress;
        let matchup = context.matchup_of(&episode.opening.decks);
        if let Ok(matchup) = &matchup {
            self.matchup.clone_from(matchup);
        }
        self.seat(context, saved.opponent.unwrap_or_else(|| context.draw_opponent(episode.seed)));
        let memory = &context.records.memory;
        let extent = matchup.ok().and_then(|matchup| {
            let begun = record.begin(memory, episode.seed, &matchup, Some(&episode.opening))?;
            let mut extent = Extent { steps: episode.steps, ..begun };
            let fits = episode.actions.iter().all(|&action| record.add_action(memory, &mut extent, action))
                && episode
                    .redeals
                    .iter()
                    .all(|&(step, seed)| record.add_redeal(memory, &mut extent, step, seed));
            fits.then_some(extent)
        });
        self.progress.extent = extent.unwrap_or_default();
        if extent.is_some() { self.rebuild(context) } else { self.fail(EngineStatus::Overflow) }
    }

    pub fn restore(&mut self, context: &mut Context, saved: &Saved) {
        self.load(context, saved);
        let decks = saved.decks.as_ref().and_then(|decks| context.matchup_of(decks).ok());
        self.set_standing(context, saved.seed, decks);
        self.play_on(context);
    }
}
