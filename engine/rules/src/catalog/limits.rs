//! What a program must keep to, for the compiler of card text to read.

use super::code::{Alteration, LOOP_DEPTH, Label, MAX_COST_PARTS};
use crate::ids::DECK_SIZE;
use crate::program::{Flag, Icon, Stat, VARIABLES};
use serde_json::{Value, json};

/// The engine's limits, and the layer of each kind of change, by its `type` in a program.
pub fn limits() -> Value {
    let stat = |stat| Alteration::Stat(stat, 0).layer();
    json!({
        "deck_size": DECK_SIZE,
        "variables": VARIABLES,
        "cost_parts": MAX_COST_PARTS,
        "repeat_depth": LOOP_DEPTH,
        "layers": {
            "label": Alteration::Label(Label::default()).layer(),
            "level": stat(Stat::Level),
            "cost": stat(Stat::Cost),
            "icon": Alteration::Icon(Icon::Soul).layer(),
            "ability": Alteration::Ability(Default::default()).layer(),
            "flag": Alteration::Flag(Flag::CannotMove).layer(),
            "power": stat(Stat::Power),
            "soul": stat(Stat::Soul),
        },
    })
}
