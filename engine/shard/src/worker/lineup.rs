//! What a pool's episodes are drawn from: its opponents and its decks.

use super::context::Context;
use crate::recovery::Decks;
use crate::ring::{Player, UNLISTED};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use weiss_rules::catalog::{CardKey, Matchup};
use weiss_rules::ids::{DECK_SIZE, Seat};
use weiss_rules::random::{self, Lot};

/// Choices, each with the sum of the weights up to and including its own.
#[derive(Deserialize)]
#[serde(from = "Vec<(T, f64)>")]
pub struct Mix<T>(Vec<(T, f64)>);

impl<T> From<Vec<(T, f64)>> for Mix<T> {
    fn from(mut choices: Vec<(T, f64)>) -> Mix<T> {
        choices.retain(|&(_, weight)| weight > 0.0);
        (1..choices.len()).for_each(|at| choices[at].1 += choices[at - 1].1);
        Mix(choices)
    }
}

impl<T> Mix<T> {
    /// The choice for the episode of this seed, unless there is none to make.
    pub fn draw(&self, seed: u64, lot: Lot) -> Option<&T> {
        let ((last, total), others) = self.0.split_last()?;
        let point = random::share(seed, lot) * total;
        Some(others.get(others.partition_point(|&(_, sum)| sum <= point)).map_or(last, |(choice, _)| choice))
    }
}

/// Who plays seat 1 in an episode.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Opponent {
    pub player: Player,
    pub label: i32,
}

impl Opponent {
    pub const NONE: Opponent = Opponent { player: Player::CALLER, label: UNLISTED };
}

/// A pool's decks, as the daemon sends them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeckTable {
    /// It rises each time that the table is replaced, from 1.
    era: u64,
    lists: Vec<Vec<CardKey>>,
    /// What rows call each list.
    labels: Vec<i32>,
    /// Indices into `lists`, with weights.
    mixes: Vec<Vec<(usize, f64)>>,
    /// The envs take these in turn. Each seat has an index into `lists`, or the complement of one into `mixes`.
    pairs: Vec<[isize; 2]>,
}

type Deck = [CardKey; DECK_SIZE];

/// Where an env's next decks come from.
#[derive(Clone)]
pub enum Deal {
    Fixed(Arc<Matchup>),
    Drawn(Arc<[Arc<Mix<Deck>>; 2]>),
}

/// What a worker keeps of a [`DeckTable`], beside each env's [`Deal`].
#[derive(Default)]
pub struct DeckLabels {
    pub era: u64,
    /// In order of the hash of a deck's cards.
    by_hash: Vec<(u64, i32)>,
}

impl DeckLabels {
    pub fn of(&self, matchup: &Matchup) -> [i32; 2] {
        Seat::BOTH.map(|seat| {
            let found =
                self.by_hash.binary_search_by_key(&random::deck_hash(matchup.deck(seat)), |entry| entry.0);
            found.map_or(UNLISTED, |index| self.by_hash[index].1)
        })
    }
}

fn entry<T>(list: &[T], index: usize) -> Result<&T, String> {
    list.get(index).ok_or_else(|| format!("entry {index} of a list of {} was named", list.len()))
}

/// A list as a record holds it.
pub fn padded(list: &[CardKey]) -> Result<Deck, String> {
    let mut deck = [0; _];
    let room = deck.get_mut(..list.len()).filter(|_| !list.contains(&0));
    room.ok_or_else(|| format!("{list:?} cannot be one side's cards"))?.copy_from_slice(list);
    Ok(deck)
}

impl Context {
    /// Takes on the table, and returns the deal of each of these envs. On an error nothing has changed.
    pub fn set_decks(&mut self, table: DeckTable, envs: std::ops::Range<usize>) -> Result<Vec<Deal>, String> {
        let deck = |index| padded(entry(&table.lists, index)?);
        let mix_of = |choices: &[(usize, f64)]| {
            let decks = choices.iter().map(|&(index, weight)| Ok((deck(index)?, weight)));
            decks.collect::<Result<Vec<_>, String>>().map(|decks| Arc::new(Mix::from(decks)))
        };
        let mixes = table.mixes.iter().map(|choices| mix_of(choices)).collect::<Result<Vec<_>, _>>()?;
        let side = |side: isize| match usize::try_from(side) {
            Ok(index) => mix_of(&[(index, 1.0)]),
            Err(_) => entry(&mixes, !side as usize).cloned(),
        };
        let mut deals: Vec<Deal> = Vec::new();
        for env in envs {
            let pair = *entry(&table.pairs, env % table.pairs.len().max(1))?;
            deals.push(match (deals.len().checked_sub(table.pairs.len()), pair.map(usize::try_from)) {
                (Some(earlier), _) => deals[earlier].clone(),
                (None, [Ok(first), Ok(second)]) => Deal::Fixed(self.matchup(&[deck(first)?, deck(second)?])?),
                (None, _) => Deal::Drawn(Arc::new([side(pair[0])?, side(pair[1])?])),
            });
        }
        let hashes = table.lists.iter().map(|list| random::deck_hash(list.iter().copied()));
        let mut by_hash: Vec<_> = hashes.zip(table.labels).collect();
        by_hash.sort_unstable();
        by_hash.dedup_by_key(|entry| entry.0);
        self.deck_labels = DeckLabels { era: table.era, by_hash };
        Ok(deals)
    }

    /// The cards of the episode of this seed.
    pub fn deal(&mut self, deal: &Deal, seed: u64) -> Result<Arc<Matchup>, String> {
        match deal {
            Deal::Fixed(matchup) => Ok(Arc::clone(matchup)),
            Deal::Drawn(mixes) => {
                let [first, second] = Seat::BOTH.map(|seat| mixes[seat].draw(seed, Lot::Deck(seat)));
                let decks: Decks = [*first.ok_or("a mix has no deck")?, *second.ok_or("a mix has no deck")?];
                self.matchup(&decks)
            }
        }
    }

    /// The opponent of the episode of this seed.
    pub fn draw_opponent(&self, seed: u64) -> Opponent {
        *self.opponents.draw(seed, Lot::Opponent).unwrap_or(&Opponent::NONE)
    }
}
