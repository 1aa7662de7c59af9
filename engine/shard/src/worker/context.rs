//! What one worker's envs of a pool share.

use super::config::Config;
use super::env::Env;
use super::lineup::{DeckLabels, Mix, Opponent, padded};
use super::players::{Choice, Players};
use super::pulse::Pulse;
use crate::observe::ObservationWriter;
use crate::recovery::{Decks, Records, listed};
use crate::ring::Player;
use std::collections::BTreeMap;
use std::sync::Arc;
use weiss_rules::Setup;
use weiss_rules::catalog::{CardKey, Catalog, Matchup};
use weiss_rules::observation::tokens::Row;

pub struct Context {
    pub config: Config,
    pub catalog: Catalog,
    pub records: Records,
    pub writer: ObservationWriter,
    pub players: Players,
    pub opponents: Mix<Opponent>,
    pub deck_labels: DeckLabels,
    matchups: BTreeMap<Decks, Arc<Matchup>>,
    /// When there are this many matchups, those that no env holds are dropped.
    crowded: usize,
}

impl Context {
    pub fn new(config: Config, catalog: Catalog, records: Records, pulse: Pulse) -> Context {
        let writer = ObservationWriter::detect(config.testing.vectors);
        Context {
            config,
            catalog,
            records,
            writer,
            players: Players::new(writer, pulse),
            opponents: Vec::new().into(),
            deck_labels: DeckLabels::default(),
            matchups: BTreeMap::new(),
            crowded: 0,
        }
    }

    pub fn setup<'a>(&'a self, matchup: &'a Matchup) -> Setup<'a> {
        Setup { catalog: &self.catalog, matchup, settings: &self.config.settings }
    }

    /// What it takes to play a game with these cards.
    #[inline(always)]
    pub fn parts<'a>(&'a mut self, matchup: &'a Matchup) -> (&'a Config, Setup<'a>, &'a mut Players) {
        (
            &self.config,
            Setup { catalog: &self.catalog, matchup, settings: &self.config.settings },
            &mut self.players,
        )
    }

    /// The choice of a player who acts for the caller. `row` is as for [`Players::choose`].
    #[inline(always)]
    pub fn choose(&mut self, player: Player, env: &Env, row: Option<&Row>) -> Choice {
        let (_, setup, players) = self.parts(&env.matchup);
        players.choose(player, &env.game, setup, env.progress.policy_seed, row)
    }

    /// Builds each matchup once, and only if this worker needs it.
    pub fn matchup(&mut self, decks: &Decks) -> Result<Arc<Matchup>, String> {
        if let Some(matchup) = self.matchups.get(decks) {
            return Ok(Arc::clone(matchup));
        }
        if self.matchups.len() >= self.crowded {
            self.matchups.retain(|_, matchup| Arc::strong_count(matchup) > 1);
            self.crowded = 2 * self.matchups.len() + 64;
        }
        let matchup = Arc::new(Matchup::new(&self.catalog, &self.config.settings.rules, &listed(decks))?);
        self.matchups.insert(*decks, Arc::clone(&matchup));
        Ok(matchup)
    }

    pub fn matchup_of(&mut self, lists: &[Vec<CardKey>; 2]) -> Result<Arc<Matchup>, String> {
        self.matchup(&[padded(&lists[0])?, padded(&lists[1])?])
    }
}
