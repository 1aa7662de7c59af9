//! The network's inputs. Files hold a weight for each, so any change here needs a new [`crate::VERSION`].
//!
//! A category has spare cells for values that the rules may gain.

mod actions;
mod matrices;
mod state;

pub use actions::ACTION_FEATURES;
pub use matrices::{MAX_BAGGED, Matrices};
pub use state::{BAGS, STATE_FEATURES};

use weiss_rules::ids::DECK_SIZE;
use weiss_rules::observation::place_of;
use weiss_rules::observation::tokens::Row;
use weiss_rules::program::Zone;

/// What each column of a file's `card_facts` is. The first three are 1 or 0, and `color` is an index.
pub const FACT_NAMES: [&str; FACTS] =
    ["character", "event", "climax", "color", "level", "cost", "power", "backup"];
/// How many facts a card has.
pub const FACTS: usize = 8;

/// A power of about this much is a feature of 1.
const POWER: f32 = 6000.0;
/// The cards of a clock that make a level, and the levels that lose the game.
const CLOCK: u8 = 7;
const LEVELS: u8 = 4;
/// How many slots the center stage has.
const CENTER: usize = 3;

/// What a card prints, by [`FACT_NAMES`]. Id 0 has zeros.
#[derive(Clone, Copy)]
struct Printed {
    character: f32,
    climax: f32,
    color: f32,
    level: f32,
    cost: f32,
    power: f32,
    backup: f32,
}

impl Printed {
    #[inline(always)]
    fn color_bit(self) -> u32 {
        1 << (self.color as u32 % u32::BITS)
    }
}

/// What takes the features. Any that it is not given is zero.
pub trait Inputs {
    /// Takes the feature of this index.
    fn set(&mut self, index: usize, value: f32);
}

/// Gives features their indices, one after another.
struct Features<I> {
    inputs: I,
    next: usize,
}

impl<I: Inputs> Features<I> {
    /// Sets one of the next so many cells.
    #[inline(always)]
    fn push(&mut self, offset: usize, value: f32, cells: usize) {
        self.inputs.set(self.next + offset, value);
        self.next += cells;
    }

    #[inline(always)]
    fn number(&mut self, value: f32) {
        self.push(0, value, 1);
    }

    /// A quantity, as a multiple of a typical one. Effects can make some enormous.
    #[inline(always)]
    fn ratio(&mut self, value: f32, typical: f32) {
        self.number((value * (1.0 / typical)).clamp(-4.0, 4.0));
    }

    #[inline(always)]
    fn flag(&mut self, is_set: bool) {
        self.push(0, is_set.into(), 1);
    }

    /// One of so many cells, of which the last stands for any higher value too.
    #[inline(always)]
    fn category(&mut self, value: usize, cells: usize) {
        self.push(value.min(cells - 1), 1.0, cells);
    }

    /// As [`Self::category`] for `value - 1`, and no cell for 0.
    #[inline(always)]
    fn optional(&mut self, value: usize, cells: usize) {
        self.push(value.wrapping_sub(1).min(cells - 1), (value != 0).into(), cells);
    }

    /// Passes over cells that are zero.
    #[inline(always)]
    fn skip(&mut self, cells: usize) {
        self.next += cells;
    }
}

/// A row, with the facts of the library's cards.
pub struct Reader<'a> {
    row: &'a Row,
    facts: &'a [[f32; FACTS]],
    /// A bit for each colour in the viewer's level zone, and for each in its clock.
    level_colors: u32,
    clock_colors: u32,
}

impl<'a> Reader<'a> {
    /// `facts` is indexed by card id. The row may hold anything.
    #[inline(always)]
    pub fn new(row: &'a Row, facts: &'a [[f32; FACTS]]) -> Reader<'a> {
        let mut reader = Reader { row, facts, level_colors: 0, clock_colors: 0 };
        (reader.level_colors, reader.clock_colors) =
            (reader.colors_in(Zone::Level), reader.colors_in(Zone::Clock));
        reader
    }

    #[inline(always)]
    fn colors_in(&self, zone: Zone) -> u32 {
        let (mut entries, mut colors) = (entries_at(&self.row.place[0], place_of(zone)), 0);
        while entries != 0 {
            colors |= self.printed(self.row.card[0][entries.trailing_zeros() as usize]).color_bit();
            entries &= entries - 1;
        }
        colors
    }

    /// The card's index among the facts, which is 0 for an id that they lack.
    #[inline(always)]
    pub fn index_of(&self, id: i16) -> usize {
        Some(id as usize).filter(|&index| index < self.facts.len()).unwrap_or(0)
    }

    #[inline(always)]
    fn printed(&self, id: i16) -> Printed {
        let [character, _, climax, color, level, cost, power, backup] =
            *self.facts.get(id as usize).unwrap_or(&[0.0; FACTS]);
        Printed { character, climax, color, level, cost, power, backup }
    }

    #[inline(always)]
    fn size(&self, side: usize, zone: Zone) -> u8 {
        self.row.pile_sizes[side][zone as usize]
    }

    #[inline(always)]
    fn hand(&self) -> &[i16] {
        let cards = &self.row.card[0];
        &cards[..usize::from(self.size(0, Zone::Hand)).min(cards.len())]
    }

    /// How much damage a side has taken and not healed.
    #[inline(always)]
    fn damage(&self, side: usize) -> f32 {
        f32::from(self.size(side, Zone::Level)) * f32::from(CLOCK) + f32::from(self.size(side, Zone::Clock))
    }

    /// The power of the character in a slot, if there is one.
    #[inline(always)]
    fn power(&self, side: usize, slot: usize) -> Option<f32> {
        (*self.row.stage_state[side].get(slot)? != 0).then(|| self.row.stage_power[side][slot] as f32)
    }

    /// That of the character across from a slot.
    #[inline(always)]
    fn opposition(&self, side: usize, slot: usize) -> Option<f32> {
        self.power(1 - side, facing(slot))
    }

    /// By how much the viewer's character leads in the battle under way.
    #[inline(always)]
    fn battle_lead(&self) -> Option<f32> {
        let slots = [self.row.defender, self.row.attacker].map(|slot| usize::from(slot).wrapping_sub(1));
        let attacks = usize::from(self.row.own_turn != 0);
        Some(self.power(0, slots[attacks])? - self.power(1, slots[1 - attacks])?)
    }
}

/// A bit for each entry of a side's list that has this place.
#[inline(always)]
fn entries_at(places: &[u8; DECK_SIZE], place: i16) -> u64 {
    const ONES: u64 = u64::MAX / 0xFF;
    let mut entries = 0;
    for start in (0..DECK_SIZE).step_by(8).map(|start| start.min(DECK_SIZE - 8)) {
        // A place is below 128, so a byte that differs carries into its top bit, and no further.
        let word = u64::from_le_bytes(*places[start..].first_chunk().expect("it is eight from the end"));
        let same = !((word & (ONES * 0x7F) ^ (ONES * place as u64)) + ONES * 0x7F) & (ONES * 0x80);
        entries |= (same.wrapping_mul(0x0002_0408_1020_4081) >> 56) << start;
    }
    entries
}

/// The slot across from a center slot. For any other it is no slot's index.
#[inline(always)]
fn facing(slot: usize) -> usize {
    if slot < CENTER { CENTER - 1 - slot } else { usize::MAX }
}

/// 1 if a character with this lead loses a battle, 2 if it ties and 3 if it wins. It is 0 for no battle.
#[inline(always)]
fn result(lead: Option<f32>) -> usize {
    lead.map_or(0, |lead| 1 + usize::from(lead >= 0.0) + usize::from(lead > 0.0))
}
