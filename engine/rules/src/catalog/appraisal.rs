//! What the built-in players make of a card, worked out once from its program.

use super::code::{AbilityCode, AbilityKind, ChangeCode, Op, layer};
use super::{AbilityId, Catalog};
use crate::program::{CardProgram, Cards, Filter, Keyword, Quantity, Stat};

pub(crate) struct Appraisal {
    /// What it brings to the center stage, in points of power.
    pub strength: i32,
    /// Whether it does its work from the back stage.
    pub is_support: bool,
    pub is_brainstormer: bool,
    /// The power that its Backup gives.
    pub backup: Option<i32>,
    /// The tests by which its abilities name other cards.
    pub naming: Vec<u16>,
}

fn names_a_card(filter: &Filter) -> bool {
    match filter {
        Filter::All { of } | Filter::Any { of } => of.iter().any(names_a_card),
        _ => matches!(filter, Filter::Name { .. }),
    }
}

fn boost(op: &Op) -> Option<i32> {
    let Op::Modify { changes, .. } = op else { return None };
    changes.iter().find_map(|change| match *change {
        ChangeCode::Stat(Stat::Power, Quantity::Number { value }) => Some(value),
        _ => None,
    })
}

fn helps_others(code: &AbilityCode) -> bool {
    match &code.kind {
        AbilityKind::Cont { layers } => {
            layers[layer::POWER].iter().any(|clause| clause.targets != Cards::This)
        }
        AbilityKind::Act { counter, .. } => !counter,
        _ => false,
    }
}

impl Appraisal {
    pub(super) fn of(catalog: &Catalog, card: &CardProgram, abilities: &[AbilityId], tests: &[u16]) -> Self {
        let codes = || abilities.iter().map(|&ability| &catalog[ability]);
        let with = |keyword| codes().filter(move |code| code.keywords.has(keyword));
        let backup = with(Keyword::Backup).flat_map(|code| &code.ops).find_map(boost);
        let text = if backup.is_some() { 0 } else { 1000 * abilities.len() as i32 };
        let is_small = card.power <= 2500 + 1500 * i32::from(card.level);
        Appraisal {
            strength: card.power + 1500 * i32::from(card.soul) + text,
            is_support: with(Keyword::Assist).next().is_some() || is_small && codes().any(helps_others),
            is_brainstormer: with(Keyword::Brainstorm).any(helps_others),
            backup,
            naming: tests
                .iter()
                .copied()
                .filter(|&test| names_a_card(&catalog.tests[usize::from(test)]))
                .collect(),
        }
    }
}
