//! What a seat may know, as a vector of integers.

mod choice;
mod known;
mod layout;
mod lister;
mod side;

pub use layout::*;
pub use lister::{Column, Lister, OneByOne};

use crate::catalog::code::Alteration;
use crate::ids::{Card, CardSet, Seat};
use crate::play::Setup;
use crate::program::{Flag, Stat, Zone};
use crate::state::Game;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    Public,
    /// Every card and its place, for critics and debugging.
    Full,
}

/// A game as one seat sees it.
pub(crate) struct Observer<'a> {
    pub game: &'a Game,
    pub setup: Setup<'a>,
    pub viewer: Seat,
    /// The cards whose exact place the viewer knows.
    pub located: CardSet,
    saturated: u32,
}

impl Game {
    /// Writes all of `into`, and returns how many values were too large for it.
    pub fn observe<T: Cell>(
        &self,
        setup: Setup,
        viewer: Seat,
        visibility: Visibility,
        into: &mut Observation<T>,
    ) -> u32 {
        self.observe_with(setup, viewer, visibility, into, OneByOne::default())
    }

    /// As [`Self::observe`]. It is inlined whole, so that it is built for the caller's processor features.
    #[inline(always)]
    pub fn observe_with<T: Cell>(
        &self,
        setup: Setup,
        viewer: Seat,
        visibility: Visibility,
        into: &mut Observation<T>,
        lister: impl Lister,
    ) -> u32 {
        let mut observer = Observer::new(self, setup, viewer, visibility);
        into.clear();
        observer.side(viewer, &mut into.own, lister);
        observer.side(viewer.other(), &mut into.opponent, lister);
        observer.hand(&mut into.hand, lister);
        observer.progress(&mut into.game);
        if let Some(decision) = self.decision().filter(|decision| decision.seat == viewer) {
            observer.choice(decision, &mut into.choice);
        }
        observer.saturated
    }
}

/// A count, an index or a discriminant.
fn small<T: Cell>(value: usize) -> T {
    T::from(value as i16)
}

impl<'a> Observer<'a> {
    pub fn new(game: &'a Game, setup: Setup<'a>, viewer: Seat, visibility: Visibility) -> Self {
        let located =
            if visibility == Visibility::Full { setup.matchup.cards } else { game.knowledge[viewer].located };
        Observer { game, setup, viewer, located, saturated: 0 }
    }

    /// Whether the viewer can tell what the card is.
    pub fn knows(&self, card: Card) -> bool {
        (self.located | self.game.knowledge[self.viewer].in_pile).has(card)
    }

    fn id<T: Cell>(&self, card: Card) -> T {
        T::from(self.setup.matchup.ids[card] as i16)
    }

    fn large<T: Cell>(&mut self, value: i32) -> T {
        match T::try_from(value) {
            Ok(cell) => cell,
            Err(_) => self.saturate(value),
        }
    }

    #[cold]
    fn saturate<T: Cell>(&mut self, value: i32) -> T {
        self.saturated += 1;
        T::from(if value < 0 { i16::MIN } else { i16::MAX })
    }

    #[inline(always)]
    fn hand<T: Cell>(&mut self, into: &mut HandSection<T>, lister: impl Lister) {
        let (game, matchup, viewer) = (self.game, self.setup.matchup, self.viewer);
        let (hand, cards) = (game.board.pile(viewer, Zone::Hand), game.board.cards_in(viewer, Zone::Hand));
        lister.look_up(matchup.ids.of(viewer), hand, &mut into.card);
        lister.look_up(matchup.levels.of(viewer), hand, &mut into.level);
        lister.look_up(matchup.costs.of(viewer), hand, &mut into.cost);
        let mut exposed = (game.knowledge[viewer.other()].in_pile & cards)[viewer].0;
        if exposed != 0 {
            for (cell, &card) in into.flags.iter_mut().zip(hand.iter()) {
                // The opponent knows of so many copies, not of these ones, so the first take the mark.
                let known = exposed & matchup.copies[card].0;
                exposed ^= known & known.wrapping_neg();
                *cell = small(2 * usize::from(known != 0));
            }
        }
        for card in
            ((game.derived.unusual(viewer) | game.decision.mulligan_picks[viewer]) & cards[viewer]).of(viewer)
        {
            let index = game.board.height(card);
            into.level[index] = self.large(game.stat(self.setup, card, Stat::Level));
            into.cost[index] = self.large(game.stat(self.setup, card, Stat::Cost));
            let flags = [Flag::CannotBePlayed, Flag::CannotUseBackup, Flag::IgnoresColor]
                .map(|flag| game.has_flag(card, flag));
            let bits = [game.decision.mulligan_picks.has(card), into.flags[index] != T::ZERO]
                .into_iter()
                .chain(flags);
            into.flags[index] = small(bits.enumerate().map(|(bit, set)| usize::from(set) << bit).sum());
        }
    }

    #[inline(always)]
    fn progress<T: Cell>(&mut self, into: &mut GameSection<T>) {
        let game = self.game;
        let own_turn = game.turn_player == self.viewer;
        into.turn = self.large(game.turn as i32);
        into.own_turn = small(own_turn.into());
        into.went_first = small((own_turn == (game.turn % 2 == 1)).into());
        into.phase = small(game.phase as usize);
        into.moves_left = small((self.setup.settings.rules.max_moves_per_turn - game.moves_made).into());
        into.attacks_made = small(game.attacks_made.into());
        if let Some(attack) = &game.attack {
            let slot = |card: Option<Card>| small(card.map_or(0, |card| 1 + game.board.slot(card).index()));
            into.attack_type = small(1 + attack.kind as usize);
            into.attack_step = small(1 + attack.step as usize);
            (into.attacker, into.defender) = (slot(attack.attacker), slot(attack.defender));
            into.checks_left = small(attack.checks_left.into());
            let shots = game
                .modifiers
                .iter()
                .filter(|m| m.alteration == Alteration::Shot && Some(m.card) == attack.attacker);
            into.shots = small(shots.count());
        }
        if let Some(damage) = game.damage {
            into.damage =
                self.large(if damage.target == self.viewer { -damage.amount } else { damage.amount });
            into.damage_revealed = small(damage.revealed.into());
        }
    }
}
