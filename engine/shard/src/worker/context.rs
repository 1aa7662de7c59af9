//! What one worker's envs of a pool share.

use super::config::Config;
use crate::observe::ObservationWriter;
use crate::recovery::{Decks, Records, listed};
use std::collections::BTreeMap;
use std::sync::Arc;
use weiss_rules::Setup;
use weiss_rules::catalog::{CardKey, Catalog, Matchup};

pub struct Context {
    pub config: Config,
    pub catalog: Catalog,
    pub records: Records,
    pub writer: ObservationWriter,
    matchups: BTreeMap<Decks, Arc<Matchup>>,
    /// When there are this many matchups, those that no env holds are dropped.
    crowded: usize,
}

impl Context {
    pub fn new(config: Config, catalog: Catalog, records: Records) -> Context {
        let writer = ObservationWriter::detect(config.testing.vectors);
        Context { config, catalog, records, writer, matchups: BTreeMap::new(), crowded: 0 }
    }

    pub fn setup<'a>(&'a self, matchup: &'a Matchup) -> Setup<'a> {
        Setup { catalog: &self.catalog, matchup, settings: &self.config.settings }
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
        let mut decks: Decks = [[0; _]; 2];
        for (deck, list) in decks.iter_mut().zip(lists) {
            let room = deck.get_mut(..list.len()).filter(|_| !list.contains(&0));
            room.ok_or_else(|| format!("{list:?} cannot be one side's cards"))?.copy_from_slice(list);
        }
        self.matchup(&decks)
    }
}
