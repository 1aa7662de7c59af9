//! What a game is played with.

use crate::catalog::{AbilityId, CardCode, Catalog, Matchup};
use crate::ids::{Card, SideSet};
use crate::settings::Settings;

/// All that stays the same throughout a game.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    /// The pool's cards.
    pub catalog: &'a Catalog,
    /// The game's decks, made from `catalog` and these settings' rules.
    pub matchup: &'a Matchup,
    /// The pool's settings.
    pub settings: &'a Settings,
}

impl<'a> Setup<'a> {
    /// What the catalog holds of one of the game's cards.
    pub(crate) fn code(self, card: Card) -> &'a CardCode {
        self.catalog.card(self.matchup.keys[card]).expect("a matchup's cards are in its catalog")
    }

    /// The climaxes of its own deck that the card's abilities name.
    #[inline]
    pub(crate) fn partners(self, card: Card) -> SideSet {
        let (tests, owner) = (self.code(card).appraisal.naming.iter(), card.owner());
        let named =
            tests.fold(SideSet::EMPTY, |all, &test| all | self.matchup.answers[usize::from(test)][owner]);
        named & self.matchup.climaxes[owner]
    }

    /// The ability that has this number on the card, or else among the rules' own.
    pub(crate) fn numbered(self, card: Option<Card>, number: i16) -> Option<AbilityId> {
        self.catalog.numbered(card.map(|card| self.code(card)), number)
    }
}
