//! Shorter forms of the commonest queries. Each takes a query whose parts have been lowered.

use super::NO_CARD_PASSES;
use super::code::Guard;
use crate::ids::SlotSet;
use crate::program::{Cards, Condition, Filter, Quantity, Selection, Zone};

fn selection(cards: &Cards) -> Option<Selection> {
    match *cards {
        Cards::Selected(selection) => Some(selection),
        Cards::Zone { who, zone } => Some(Selection {
            who,
            zone,
            test: NO_CARD_PASSES,
            fails: true,
            others: false,
            slots: SlotSet::ALL,
        }),
        _ => None,
    }
}

fn narrow(among: Selection, filter: &Filter) -> Option<Selection> {
    let is_untested = among.test == NO_CARD_PASSES;
    match filter {
        Filter::All { of } => of.iter().try_fold(among, narrow),
        &Filter::Printed(test) if is_untested => Some(Selection { test, fails: false, ..among }),
        Filter::Slot { slots } if among.zone == Zone::Stage => {
            Some(Selection { slots: among.slots.and(SlotSet::of(slots)), ..among })
        }
        Filter::Not { filter } => match **filter {
            Filter::Printed(test) if is_untested => Some(Selection { test, fails: true, ..among }),
            Filter::This => Some(Selection { others: true, ..among }),
            _ => None,
        },
        _ => None,
    }
}

pub(super) fn cards(cards: &Cards) -> Option<Cards> {
    let Cards::Where { cards, filter } = cards else { return None };
    narrow(selection(cards)?, filter).map(Cards::Selected)
}

pub(super) fn quantity(quantity: &Quantity) -> Option<Quantity> {
    match quantity {
        Quantity::Count { cards } => Some(Quantity::PerCard { each: 1, cards: selection(cards)? }),
        Quantity::Product { of } => match of[..] {
            [Quantity::Number { value }, Quantity::PerCard { each: 1, cards }] => {
                Some(Quantity::PerCard { each: value, cards })
            }
            _ => None,
        },
        _ => None,
    }
}

pub(super) fn condition(condition: &Condition) -> Option<Condition> {
    match *condition {
        Condition::Exists { ref cards } => Some(Condition::Tally { cards: selection(cards)?, counts: !1 }),
        Condition::Compare {
            left: Quantity::PerCard { each: 1, cards },
            is,
            right: Quantity::Number { value },
        } => {
            let counts = (0..64).filter(|&count| is.holds(count, value));
            Some(Condition::Tally { cards, counts: counts.fold(0, |bits, count| bits | 1 << count) })
        }
        Condition::Not { ref condition } => match **condition {
            Condition::Tally { cards, counts } => Some(Condition::Tally { cards, counts: !counts }),
            _ => None,
        },
        _ => None,
    }
}

/// Whether the guard can stand for this condition of a CONT, which it then does.
pub(super) fn absorb(guard: &mut Guard, condition: &Condition) -> bool {
    match condition {
        &Condition::Turn { who } => guard.turns[1 - who as usize] = false,
        Condition::Exists { cards: Cards::Where { cards, filter } } if **cards == Cards::This => {
            match &**filter {
                &Filter::InZone { zone } => guard.zones &= 1 << zone as u16,
                Filter::Slot { slots } => {
                    guard.zones &= 1 << Zone::Stage as u16;
                    guard.slots = guard.slots.and(SlotSet::of(slots));
                }
                _ => return false,
            }
        }
        _ => return false,
    }
    true
}
