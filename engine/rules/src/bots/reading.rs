//! How the heuristic reads its observation, and what it thinks cards are worth.

use crate::Setup;
use crate::catalog::CardCode;
use crate::catalog::code::{AbilityCode, AbilityKind, ChangeCode, Op};
use crate::observation::{Observation, SideSection, place_of};
use crate::program::{CardProgram, Cards, Color, Keyword, Kind, Quantity, Stat, Zone};

pub(super) struct Reading<'a> {
    pub obs: &'a Observation<i32>,
    /// Only for what is printed on the cards that `obs` names.
    pub setup: Setup<'a>,
}

pub(super) fn size(side: &SideSection<i32>, zone: Zone) -> i32 {
    side.pile_sizes[zone as usize]
}

pub(super) fn place(zone: Zone) -> i32 {
    place_of(zone).into()
}

impl<'a> Reading<'a> {
    pub fn own(&self, zone: Zone) -> i32 {
        size(&self.obs.own, zone)
    }

    fn code(&self, id: i32) -> Option<&'a CardCode> {
        self.setup.catalog.card(self.setup.matchup.key_of(id as u16))
    }

    pub fn card(&self, id: i32) -> Option<&'a CardProgram> {
        self.code(id).map(|code| &code.printed)
    }

    pub fn is(&self, id: i32, kind: Kind) -> bool {
        self.card(id).is_some_and(|card| card.kind == kind)
    }

    pub fn abilities(&self, id: i32) -> impl Iterator<Item = &'a AbilityCode> + use<'a> {
        let catalog = self.setup.catalog;
        self.code(id).into_iter().flat_map(|code| &code.abilities).map(move |&ability| &catalog[ability])
    }

    pub fn hand(&self) -> &'a [i32] {
        &self.obs.hand.card[..self.own(Zone::Hand) as usize]
    }

    pub fn climaxes_in_hand(&self) -> i32 {
        self.hand().iter().filter(|&&id| self.is(id, Kind::Climax)).count() as i32
    }

    pub fn has_color(&self, color: Color, zones: &[Zone]) -> bool {
        let own = &self.obs.own;
        let mut cards =
            own.cards.iter().zip(&own.places).filter(|&(_, &at)| zones.iter().any(|&zone| place(zone) == at));
        cards.any(|(&id, _)| self.card(id).is_some_and(|card| card.color == color))
    }

    /// How many cards in hand wait for a colour that `zones` lack.
    pub fn need_for(&self, color: Color, zones: &[Zone]) -> i32 {
        let waits = |card: &CardProgram| card.color == color && (card.level > 0 || card.kind == Kind::Climax);
        if self.has_color(color, zones) {
            0
        } else {
            self.hand().iter().filter(|&&id| self.card(id).is_some_and(waits)).count() as i32
        }
    }

    /// Whether the character does its work from the back stage.
    pub fn is_support(&self, id: i32) -> bool {
        let helps = |code: &AbilityCode| match &code.kind {
            AbilityKind::Cont { layers, .. } => layers[2].iter().any(|clause| clause.targets != Cards::This),
            AbilityKind::Act { counter, .. } => !counter,
            _ => false,
        };
        let is_small = self.card(id).is_some_and(|card| card.power <= 2500 + 1500 * i32::from(card.level));
        self.abilities(id).any(|code| code.has_keyword(Keyword::Assist) || (is_small && helps(code)))
    }

    /// The power that the card's Backup gives, if it has one.
    pub fn backup(&self, id: i32) -> Option<i32> {
        let ops =
            self.abilities(id).filter(|code| code.has_keyword(Keyword::Backup)).flat_map(|code| &code.ops);
        let mut changes =
            ops.flat_map(|op| if let Op::Modify { changes, .. } = op { &changes[..] } else { &[] });
        changes.find_map(|change| match change {
            ChangeCode::Stat(Stat::Power, Quantity::Number { value }) => Some(*value),
            _ => None,
        })
    }

    /// What a character brings to the center stage, in points of power.
    pub fn strength(&self, id: i32) -> i32 {
        let text = if self.backup(id).is_some() { 0 } else { 1000 * self.abilities(id).count() as i32 };
        self.card(id).map_or(0, |card| card.power + 1500 * i32::from(card.soul) + text)
    }

    /// How much the card is wanted in hand, from about 0 to 100.
    pub fn worth(&self, id: i32) -> i32 {
        let Some(card) = self.card(id) else { return 40 };
        let level = self.own(Zone::Level) + i32::from(self.own(Zone::Clock) >= 5);
        match (card.kind, i32::from(card.level) - level) {
            (Kind::Climax, _) => {
                (if level == 0 { 30 } else { 65 }) - 25 * (self.climaxes_in_hand() - 1).max(0)
            }
            (_, ahead @ 1..) => 55 - 15 * ahead,
            (Kind::Event, _) => 45,
            (Kind::Character, behind) => 60 + 10 * behind + self.strength(id) / 1000,
        }
    }
}
