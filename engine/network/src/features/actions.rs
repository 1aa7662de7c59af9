//! The features of a legal action. Most say how the card that it names stands to the rest of the table.

use super::{CENTER, CLOCK, Features, Inputs, LEVELS, POWER, Printed, Reader, facing, result};
use weiss_rules::action::Family;
use weiss_rules::observation::tokens::ActionRecord;
use weiss_rules::observation::{OPPOSING, place_of};
use weiss_rules::program::{AttackType, Zone};

/// How many features an action has.
pub const ACTION_FEATURES: usize = FAMILIES + CARD + OPTION + SLOT + SWAP + ATTACK + COUNTER;

// How many each part has.
const FAMILIES: usize = 18;
const CARD: usize = 8;
const OPTION: usize = 11;
const SLOT: usize = 12;
const SWAP: usize = 7;
const ATTACK: usize = 9;
const COUNTER: usize = 3;

/// The places that have a feature of their own.
const PLACES: [Zone; 6] = [Zone::Deck, Zone::Hand, Zone::WaitingRoom, Zone::Stage, Zone::Clock, Zone::Level];

/// Adds a part that has so many features. If it does not apply, they are all zero.
macro_rules! part {
    ($into:ident, $cells:expr, $applies:expr, $add:expr) => {
        let end = $into.next + $cells;
        if $applies {
            $add;
            assert!($into.next == end);
        } else {
            $into.skip($cells);
        }
    };
}

impl Reader<'_> {
    /// Gives the inputs the action's features, and returns them.
    #[inline(always)]
    pub fn action<I: Inputs>(&self, action: ActionRecord, inputs: I) -> I {
        let is = |family: Family| action.family == family as u8;
        let (card, side) = (self.printed(action.card), usize::from(i16::from(action.place) >= OPPOSING));
        let on_stage = i16::from(action.place) % OPPOSING == place_of(Zone::Stage);
        let from = if on_stage { usize::from(action.index).wrapping_sub(1) } else { usize::MAX };
        let to = usize::from(action.to_slot).wrapping_sub(1);
        let power = self.power(side, from).unwrap_or(card.power);
        let is_option = is(Family::ChoiceSelect) | is(Family::TriggerOrder) | is(Family::MainActivateAbility);
        let (slots, goes_to_slot) = (self.row.stage_state[0].len(), action.to_slot != 0);
        let slot = if goes_to_slot { to } else { from };

        let mut features = Features { inputs, next: 0 };
        let into = &mut features;
        into.category(action.family.into(), FAMILIES);
        part!(into, CARD, action.card != 0 && side == 0, self.card(card, action.card, into));
        part!(into, OPTION, is_option, option(action, into));
        part!(into, SLOT, slot < slots, self.slot(side, slot, power, into));
        part!(into, SWAP, to < slots, self.swap(from, to, (card, power), into));
        part!(into, ATTACK, is(Family::Attack) && from < CENTER, self.attack(from, action.detail, into));
        part!(into, COUNTER, is(Family::CounterPlay), {
            into.optional(result(self.battle_lead().map(|lead| lead + card.backup)), 3)
        });
        features.inputs
    }

    /// Whether the viewer could play the card now, and whether it needs its colour.
    #[inline(always)]
    fn card(&self, card: Printed, id: i16, into: &mut Features<impl Inputs>) {
        let levels_above = card.level - f32::from(self.size(0, Zone::Level));
        into.category((levels_above + 1.0) as usize, 4);
        into.flag(card.cost > f32::from(self.size(0, Zone::Stock)));
        into.flag(self.level_colors & card.color_bit() == 0);
        into.flag((self.level_colors | self.clock_colors) & card.color_bit() == 0);
        let first = self.row.card[0][..16].iter().zip(0..);
        let copies: u8 =
            first.map(|(&other, index)| u8::from((other == id) & (index < self.size(0, Zone::Hand)))).sum();
        into.flag(copies > 1);
    }

    /// How a character of this power fares in the slot.
    #[inline(always)]
    fn slot(&self, side: usize, slot: usize, power: f32, into: &mut Features<impl Inputs>) {
        let opposition = self.opposition(side, slot);
        let lead = opposition.map(|opposition| power - opposition);
        into.category(if slot < CENTER { result(lead) } else { 4 }, 5);
        into.flag(slot == 1);
        into.ratio(power, POWER);
        into.ratio(opposition.unwrap_or(0.0), POWER);
        // Assists and climaxes make up for a little, so it matters how far behind it is.
        into.number((lead.unwrap_or(0.0) * (1.0 / 2000.0)).clamp(-1.5, 1.5));
        into.optional(self.row.stage_state[side][slot].into(), 3);
    }

    /// What changes when a character goes to a slot, from another or from hand. Any that is there takes its place, or leaves.
    #[inline(always)]
    fn swap(&self, from: usize, to: usize, (card, power): (Printed, f32), into: &mut Features<impl Inputs>) {
        let displaced = self.power(0, to);
        let after = [self.standing(Some(power), to), self.standing(displaced, from)];
        let before = [self.standing(Some(power), from), self.standing(displaced, to)];
        for at in 0..4 {
            into.number(f32::from(after[0][at] + after[1][at] - before[0][at] - before[1][at]));
        }
        into.ratio(displaced.map_or(0.0, |displaced| power - displaced), POWER / 2.0);
        into.ratio(displaced.map_or(0.0, |_| card.level - f32::from(self.row.stage_level[0][to])), 1.0);
        into.flag(from < CENTER);
    }

    /// Whether a character of this power can attack from a slot, and whether it then wins, ties or is unopposed.
    #[inline(always)]
    fn standing(&self, power: Option<f32>, slot: usize) -> [i8; 4] {
        let attacks = power.is_some() & (slot < CENTER);
        let result = result(power.zip(self.opposition(0, slot)).map(|(own, other)| own - other));
        [attacks.into(), (result == 3).into(), (result == 2).into(), (attacks & (result == 0)).into()]
    }

    #[inline(always)]
    fn attack(&self, slot: usize, kind: i16, into: &mut Features<impl Inputs>) {
        let is = |other: AttackType| f32::from(kind == other as i16);
        let their_level = f32::from(self.row.stage_level[1][facing(slot)]);
        let soul = f32::from(self.row.stage_soul[0][slot]) + is(AttackType::Direct)
            - is(AttackType::Side) * their_level;
        into.category(kind as usize, 3);
        into.category(soul as usize, 5);
        into.flag(self.damage(1) + soul >= f32::from(LEVELS * CLOCK));
    }
}

/// Where an option lies, or which it is if it names no card.
#[inline(always)]
fn option(action: ActionRecord, into: &mut Features<impl Inputs>) {
    let place = i16::from(action.place) % OPPOSING;
    into.optional(
        PLACES.iter().position(|&zone| place_of(zone) == place).map_or(0, |at| 1 + at),
        PLACES.len(),
    );
    into.flag(i16::from(action.place) >= OPPOSING);
    into.optional(if action.place == 0 { action.index.into() } else { action.detail.max(0) as usize }, 4);
}
