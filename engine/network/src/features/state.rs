//! The features of a row, and its bags of cards.

use super::{CENTER, CLOCK, Features, Inputs, LEVELS, POWER, Reader, entries_at, result};
use weiss_rules::observation::{UNSEEN, place_of};
use weiss_rules::program::Zone;

/// How many features a state has.
pub const STATE_FEATURES: usize = 187;
/// How many bags of cards it has.
pub const BAGS: usize = 4;

/// The most climaxes of a deck, which nearly every deck has.
const CLIMAXES: f32 = 8.0;

impl Reader<'_> {
    /// The cards that are at work: each side's climax, and those that the question is about.
    #[inline(always)]
    pub fn working(&self) -> [i16; 4] {
        let (row, mut cards) = (self.row, [0, 0, self.row.source, self.row.subject]);
        for side in (0..2).filter(|&side| self.size(side, Zone::Climax) > 0) {
            let entry = entries_at(&row.place[side], place_of(Zone::Climax)).trailing_zeros();
            cards[side] = *row.card[side].get(entry as usize).unwrap_or(&0);
        }
        cards
    }

    /// The ids in each bag: the hand, each side's characters, and the cards that are [`Self::working`]. Some may be 0.
    #[inline(always)]
    pub fn bags<'a>(&'a self, working: &'a [i16; 4]) -> [&'a [i16]; BAGS] {
        [self.hand(), &self.row.stage_card[0], &self.row.stage_card[1], working]
    }

    /// Gives the inputs the row's features, and returns them.
    #[inline(always)]
    pub fn state<I: Inputs>(&self, inputs: I) -> I {
        let (row, mut features) = (self.row, Features { inputs, next: 0 });
        let into = &mut features;
        self.side(0, into);
        self.side(1, into);
        for slot in 0..CENTER {
            into.optional(
                result(self.power(0, slot).zip(self.opposition(0, slot)).map(|(own, other)| own - other)),
                3,
            );
        }

        let (level, mut counts) = (f32::from(self.size(0, Zone::Level)), [0.0; 3]);
        for card in self.hand().iter().map(|&id| self.printed(id)) {
            let is_playable = f32::from(card.level <= level);
            counts[0] += card.character * is_playable;
            counts[1] += card.climax;
            counts[2] += f32::from(card.backup > 0.0) * is_playable;
        }
        for count in counts {
            into.ratio(count, 2.0);
        }

        into.flag(row.own_turn != 0);
        into.flag(row.turn <= 1);
        into.ratio(row.moves_left.into(), 4.0);
        into.ratio(row.attacks_made.into(), 2.0);
        into.optional(row.attack_type.into(), 3);
        into.optional(row.attacker.into(), CENTER);
        into.ratio(self.battle_lead().unwrap_or(0.0), POWER / 2.0);

        into.optional(row.decision.into(), 12);
        into.optional(row.prompt.into(), 20);
        into.optional(row.purpose.into(), 32);
        into.optional(row.ability.max(0) as usize, 4);
        into.ratio(row.remaining.into(), 2.0);
        into.ratio(row.stock_cost.into(), 2.0);
        assert!(into.next == STATE_FEATURES);
        features.inputs
    }

    #[inline(always)]
    fn side(&self, side: usize, into: &mut Features<impl Inputs>) {
        let (row, size) = (self.row, |zone| self.size(side, zone));
        into.category(size(Zone::Level).into(), LEVELS.into());
        into.category(size(Zone::Clock).into(), CLOCK.into());
        into.ratio(self.damage(side), 14.0);
        into.ratio(size(Zone::Hand).into(), 5.0);
        into.ratio(size(Zone::Stock).into(), 5.0);
        into.category(size(Zone::Stock).into(), 5);
        into.ratio(size(Zone::Deck).into(), 25.0);
        into.flag(size(Zone::Deck) < 8);
        into.ratio(size(Zone::Memory).into(), 2.0);
        into.ratio(row.waiting_room_climaxes[side].into(), 4.0);
        into.ratio(self.climax_share(side), 0.16);
        for slot in 0..row.stage_state[side].len() {
            into.optional(row.stage_state[side][slot].into(), 3);
            into.ratio(row.stage_power[side][slot] as f32, POWER);
            if slot < CENTER {
                // Most characters have one soul, and a feature that is zero costs nothing.
                into.ratio((row.stage_soul[side][slot].max(1) - 1).into(), 1.5);
            }
        }
    }

    /// About what share of the side's hidden cards are climaxes, which is what cancels damage.
    #[inline(always)]
    fn climax_share(&self, side: usize) -> f32 {
        let (row, places) = (self.row, &self.row.place[side]);
        // Those in the waiting room have been counted, and an entry that is not in use has the place 0.
        let mut entries = u64::MAX >> (u64::BITS as usize - places.len());
        for place in [0, UNSEEN, place_of(Zone::Deck), place_of(Zone::WaitingRoom)] {
            entries &= !entries_at(places, place);
        }
        let mut placed = f32::from(row.waiting_room_climaxes[side]);
        while entries != 0 {
            placed += self.printed(row.card[side][entries.trailing_zeros() as usize]).climax;
            entries &= entries - 1;
        }
        let size = |zone| f32::from(self.size(side, zone));
        let hidden = size(Zone::Deck) + size(Zone::Stock) / 2.0 + size(Zone::Hand) * side as f32;
        (CLIMAXES - placed).max(0.0) / hidden.max(1.0)
    }
}
