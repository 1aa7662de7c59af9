//! Playing stored episodes again under today's rules, to find how far they still go as they did.
//!
//! A resimulation has a catalog of its own, with the ids that the file gave its cards, since fingerprints depend on those.

use super::saved::guarded;
use serde::{Deserialize, Serialize};
use weiss_rules::action::ActionId;
use weiss_rules::catalog::{Catalog, Matchup};
use weiss_rules::episode::Episode;
use weiss_rules::program::CardProgram;
use weiss_rules::settings::Settings;
use weiss_rules::state::Outcome;
use weiss_rules::{Game, Setup, Table};

/// Episodes that were played with the same cards.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Resimulation {
    cards: Vec<CardProgram>,
    episodes: Vec<Episode>,
    /// Whether a mark is wanted at every decision, and not only where the episode stops.
    every_step: bool,
}

/// What became of one episode.
#[derive(Serialize)]
pub struct Resimulated {
    marks: Vec<Mark>,
    outcome: Option<Outcome>,
    damage_taken: [u32; 2],
    /// If an action no longer fits, the part of the episode before it.
    played: Option<Episode>,
}

/// How a game stood, and the action that was then taken.
#[derive(Serialize)]
struct Mark {
    fingerprint: u64,
    observation: Option<u64>,
    action: Option<ActionId>,
}

impl Resimulation {
    pub fn run(self, settings: &Settings) -> Result<Vec<Resimulated>, String> {
        let mut catalog = Catalog::default();
        self.cards.into_iter().try_for_each(|card| catalog.add(card))?;
        let resimulate = |episode: &Episode| {
            let matchup = Matchup::new(&catalog, &settings.rules, &episode.opening.decks)?;
            let (setup, mut game) =
                (Setup { catalog: &catalog, matchup: &matchup, settings }, Game::default());
            let mark = |game: &Game, action| Mark {
                fingerprint: game.fingerprint(setup),
                observation: game.observation_hash(setup),
                action,
            };
            let mut marks = Vec::new();
            let misfit = episode.replay_what_fits(&mut Table::new(&mut game, setup), |table, action| {
                marks.extend(self.every_step.then(|| mark(table.game, Some(action))));
            })?;
            marks.push(mark(&game, None));
            Ok(Resimulated {
                marks,
                outcome: game.outcome(),
                damage_taken: game.damage_taken(),
                played: misfit.map(|misfit| misfit.played),
            })
        };
        self.episodes.iter().map(|episode| guarded(|| resimulate(episode))).collect()
    }
}
