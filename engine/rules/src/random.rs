//! Every random stream, each derived from a seed and a few counters, so that none depends on another's use.

use crate::ids::Seat;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

enum Stream {
    Episode,
    FirstPlayer,
    Shuffle,
    Policy,
    Redeal,
    Recording,
    Sorting,
    Lineup,
    DeckHash,
}

fn derive(seed: u64, stream: Stream, who: u32, count: u64) -> u64 {
    let key = u128::from(count) << 64 | u128::from(who) << 32 | stream as u128;
    xxh3_64_with_seed(&key.to_le_bytes(), seed)
}

/// The seed of an env's episode of this number.
pub fn episode_seed(pool_seed: u64, env: u32, episode: u64) -> u64 {
    derive(pool_seed, Stream::Episode, env, episode)
}

/// Whether the episode is among the share `rate` of all that are recorded.
pub fn is_sampled(pool_seed: u64, env: u32, episode: u64, rate: f64) -> bool {
    unit(derive(pool_seed, Stream::Recording, env, episode)) < rate
}

/// A draw from a seed, such that neighbouring seeds give unrelated ones.
pub fn mix(seed: u64) -> u64 {
    SplitMix64::seed_from_u64(seed).next_u64()
}

/// Maps a draw to a number from 0 up to 1.
fn unit(draw: u64) -> f64 {
    (draw >> 11) as f64 / (1u64 << 53) as f64
}

/// What an episode may draw before its deal.
#[derive(Clone, Copy)]
pub enum Lot {
    /// Who plays seat 1.
    Opponent,
    /// A seat's deck.
    Deck(Seat),
}

/// The number from 0 up to 1 that decides the lot in the episode of this seed.
pub fn share(seed: u64, lot: Lot) -> f64 {
    let who = match lot {
        Lot::Opponent => 0,
        Lot::Deck(seat) => 1 + seat.index() as u32,
    };
    unit(derive(seed, Stream::Lineup, who, 0))
}

/// A hash of a deck's cards that does not depend on their order.
pub fn deck_hash(cards: impl Iterator<Item = u16>) -> u64 {
    cards.map(|card| derive(0, Stream::DeckHash, card.into(), 0)).fold(0, u64::wrapping_add)
}

pub(crate) fn first_player(seed: u64) -> Seat {
    Seat::BOTH[below(derive(seed, Stream::FirstPlayer, 0, 0), 2)]
}

/// Keyed by the seat's own count of decisions, which says nothing about the opponent's.
pub(crate) fn policy_draw(seed: u64, seat: Seat, decision: u32) -> u64 {
    derive(seed, Stream::Policy, seat.index() as u32, decision.into())
}

/// Maps a draw to `0..bound`. The bias is below 2^-55 for any bound in a game.
pub fn below(draw: u64, bound: usize) -> usize {
    ((u128::from(draw) * bound as u128) >> 64) as usize
}

pub(crate) fn shuffle<T>(items: &mut [T], seed: u64, seat: Seat, shuffles_before: u32) {
    permute(items, derive(seed, Stream::Shuffle, seat.index() as u32, shuffles_before.into()));
}

/// A random choice among `count` cards, which counts as one of the seat's shuffles.
pub(crate) fn pick(seed: u64, seat: Seat, shuffles_before: u32, count: usize) -> usize {
    below(derive(seed, Stream::Shuffle, seat.index() as u32, shuffles_before.into()), count)
}

/// One of a redeal's shuffles.
pub(crate) fn scatter<T>(items: &mut [T], seed: u64, seat: Seat, round: u64) {
    permute(items, derive(seed, Stream::Redeal, seat.index() as u32, round));
}

/// The draws with which a redeal sorts a side's cards into piles.
pub(crate) fn sorting_draws(seed: u64, seat: Seat) -> impl FnMut(usize) -> usize {
    let mut generator = SplitMix64::seed_from_u64(derive(seed, Stream::Sorting, seat.index() as u32, 0));
    move |bound| below(generator.next_u64(), bound)
}

/// The seeds of a search's redeals.
pub(crate) fn search_seeds(seed: u64) -> impl FnMut() -> u64 {
    let mut generator = SplitMix64::seed_from_u64(seed);
    move || generator.next_u64()
}

/// A Fisher-Yates shuffle of our own, because `rand` may change its results and records must replay for good.
fn permute<T>(items: &mut [T], seed: u64) {
    let mut generator = SplitMix64::seed_from_u64(seed);
    for last in (1..items.len()).rev() {
        items.swap(last, below(generator.next_u64(), last + 1));
    }
}
