//! The chance that the turn player wins, as a turn begins, if the heuristic plays both seats from there.
//!
//! It is a small network over counts that any deck has, and knows no card. It sees both hands and what each deck holds, so
//! it is only for redealt worlds. The `fit_judge` example fits its weights.

use crate::ids::{Card, Seat, SideSet, Slot};
use crate::program::{Stat, Zone};
use crate::{Game, Setup};
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// The width of the hidden layer.
pub const WIDTH: usize = 48;
/// How many inputs there are for each side. The turn player's come first.
const SIDE_INPUTS: usize = 91;
/// Those, and one that is always 1.
pub const INPUTS: usize = 2 * SIDE_INPUTS + 1;

/// The network.
#[derive(Clone, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Weights {
    /// From each input to the hidden layer.
    pub first: [[f32; WIDTH]; INPUTS],
    /// From there to the output.
    pub last: [f32; WIDTH],
}

static FITTED: Weights = zerocopy::transmute!(*include_bytes!("judge.weights"));

/// Numbers inputs as they come.
struct Inputs<F> {
    next: usize,
    set: F,
}

impl<F: FnMut(usize, f32)> Inputs<F> {
    #[inline(always)]
    fn number(&mut self, value: f32) {
        if value != 0.0 {
            (self.set)(self.next, value);
        }
        self.next += 1;
    }

    /// One input for each count up to the most.
    #[inline(always)]
    fn count(&mut self, count: usize, most: usize) {
        (self.set)(self.next + count.min(most), 1.0);
        self.next += most + 1;
    }
}

#[inline(always)]
fn describe(game: &Game, setup: Setup, seat: Seat, inputs: &mut Inputs<impl FnMut(usize, f32)>) {
    let (board, matchup) = (&game.board, setup.matchup);
    let (zone, climaxes) = (|zone| board.side(seat, zone), matchup.climaxes[seat]);
    let (level, clock, deck) = (zone(Zone::Level).len(), zone(Zone::Clock).len(), zone(Zone::Deck).len());
    let sum = |cards: SideSet, each: &dyn Fn(Card) -> i32| cards.of(seat).map(each).sum::<i32>() as f32;
    inputs.count(7 * level.min(3) + clock.min(6), 27);
    inputs.number((7 * level + clock) as f32 / 7.0 - 2.0);

    let share = |cards: SideSet| (cards & climaxes).len() as f32 / cards.len().max(1) as f32;
    let (now, next) = (share(zone(Zone::Deck)), share(zone(Zone::WaitingRoom)));
    // The cards of the next turn or so, some of which may come after a refresh.
    let before_refresh = deck.min(12) as f32 / 12.0;
    for rate in [now, next, now * before_refresh + next * (1.0 - before_refresh)] {
        inputs.number(6.0 * rate.min(0.5) - 1.0);
    }
    inputs.count(deck / 4, 7);
    inputs.number(deck as f32 / 20.0 - 1.0);
    inputs.count(zone(Zone::Stock).len(), 8);
    inputs.number(zone(Zone::Stock).len() as f32 / 4.0);
    for place in [Zone::Stock, Zone::Clock, Zone::Level] {
        inputs.number((zone(place) & climaxes).len() as f32 / 2.0);
    }
    inputs.number((zone(Zone::Memory) | zone(Zone::Markers)).len().min(8) as f32 / 4.0);

    let (hand, sources) = (zone(Zone::Hand), (zone(Zone::Level) | zone(Zone::Clock)) - board.face_down[seat]);
    let colors = matchup.colors.iter().map(|cards| cards[seat].only_if((cards[seat] & sources).any()));
    let in_color = colors.fold(matchup.level_at_most[0][seat] - climaxes, |all, cards| all | cards);
    let backups = (hand & matchup.acts[1].any[seat]) | (hand & matchup.counter_events[seat]);
    let (mut fighters, characters) = ((hand & matchup.characters[seat]) - backups, matchup.characters[seat]);
    let playable = fighters & in_color & matchup.level_at_most[level.min(3)][seat];
    inputs.number(hand.len() as f32 / 3.0 - 1.5);
    inputs.count(playable.len(), 4);
    inputs.number(sum(playable, &|card| matchup.faces[card].power) / 15_000.0);
    for at_most in &matchup.level_at_most[..4] {
        inputs.number((fighters & at_most[seat]).len() as f32 / 2.0);
        fighters -= at_most[seat];
    }
    inputs.count((hand & climaxes).len(), 3);
    let without_color = [hand - in_color, matchup.cards[seat] - in_color];
    inputs.number(without_color[0].len() as f32 / 2.0);
    inputs.number(without_color[1].len() as f32 / 20.0);
    inputs.number(backups.len() as f32 / 2.0);
    inputs.number(((hand - characters - climaxes) - backups).len() as f32 / 2.0);

    let stage = zone(Zone::Stage);
    let center = stage.filter(seat, |card| board.slot(card).facing().is_some());
    let stat = |card, stat| game.stat(setup, card, stat);
    let text = |card| matchup.abilities(card).len() as i32;
    inputs.count(center.len(), 3);
    inputs.number(sum(center, &|card| stat(card, Stat::Power).clamp(0, 15_000)) / 12_000.0);
    inputs.number(sum(center, &|card| stat(card, Stat::Soul).clamp(0, 4)) / 3.0);
    inputs.number(sum(center, &|card| matchup.faces[card].level.min(3).into()) / 4.0);
    inputs.number(sum(center, &text) / 4.0);
    inputs.number((stage - center).len() as f32);
    inputs.number(sum(stage - center, &|card| setup.code(card).appraisal.is_support.into()));
    inputs.number(sum(stage - center, &|card| setup.code(card).appraisal.is_brainstormer.into()).min(1.0));
    inputs.number(sum(stage - center, &|card| matchup.faces[card].level.min(3).into()) / 2.0);
    let lanes = Slot::CENTER.map(|slot| board.at(seat, slot).map(|card| (card, board.facing(card))));
    let leads = |by: i32| {
        let beats = |&&(card, foe): &&(Card, Option<Card>)| {
            foe.is_some_and(|foe| stat(card, Stat::Power) > stat(foe, Stat::Power) + by)
        };
        lanes.iter().flatten().filter(beats).count() as f32 / 2.0
    };
    inputs.number(leads(0));
    inputs.number(leads(2000));
    inputs.number(lanes.iter().flatten().filter(|(_, foe)| foe.is_none()).count() as f32 / 2.0);
    let combines = |card| (setup.partners(card) & hand).any().into();
    inputs.number(if (hand & climaxes).any() {
        sum(center | playable, &combines).min(3.0) / 2.0
    } else {
        0.0
    });
    inputs.number(sum(playable, &text) / 4.0);
}

/// Gives `set` the index and the value of each input that is not zero.
#[inline(always)]
pub fn inputs(game: &Game, setup: Setup, set: impl FnMut(usize, f32)) {
    let mut inputs = Inputs { next: 0, set };
    for seat in [game.turn_player, game.turn_player.other()] {
        describe(game, setup, seat, &mut inputs);
    }
    inputs.number(1.0);
    assert_eq!(inputs.next, INPUTS);
}

impl Weights {
    /// Adds an input's part to the sums of the hidden layer.
    #[inline(always)]
    pub fn add(&self, sums: &mut [f32; WIDTH], index: usize, value: f32) {
        sums.iter_mut().zip(&self.first[index]).for_each(|(sum, weight)| *sum += weight * value);
    }

    /// The chance that those come to. It takes no exponential, whose last bits differ between machines.
    #[inline(always)]
    pub fn finish(&self, sums: &[f32; WIDTH]) -> f32 {
        let output: f32 = sums.iter().zip(&self.last).map(|(sum, weight)| sum.max(0.0) * weight).sum();
        0.5 + 0.5 * output / (2.0 + output * output).sqrt()
    }
}

pub(super) fn chance(game: &Game, setup: Setup) -> f32 {
    let mut sums = [0.0; WIDTH];
    inputs(game, setup, |index, value| FITTED.add(&mut sums, index, value));
    FITTED.finish(&sums)
}
