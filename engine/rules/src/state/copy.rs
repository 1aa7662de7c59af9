//! Copying a game without the unused ends of its tables, which are most of its bytes.

use super::Game;
use super::decision::Decision;
use super::derived::{Derived, Gains};

/// Copies the fields before the `;` whole, and the others by their `copy_from`. None can be left out.
macro_rules! copy_fields {
    ($to:expr, $from:expr, $type:ident { $($whole:ident),*; $($part:ident),* }) => {{
        let $type { $($whole,)* $($part,)* } = $from;
        $($to.$whole = *$whole;)*
        $($to.$part.copy_from($part);)*
    }};
}

impl Game {
    /// As assigning `other`, but quicker.
    pub fn copy_from(&mut self, other: &Game) {
        copy_fields!(self, other, Game {
            seed, shuffles, decisions, ticks, outcome, damage_taken, turn, turn_player, phase, moves_made,
            attacks_made, attack, damage, draws, is_busy, check_timing, step, check_acted, encore_answer,
            remembered, board, knowledge, frame;
            derived, decision, waiting, delayed, modifiers, uses
        });
    }
}

impl Derived {
    fn copy_from(&mut self, other: &Derived) {
        copy_fields!(self, other, Derived {
            staleness, granted_channels, flags, granted_conts, unchecked, has_brief, has_shots, tiers, weakened,
            labelled, granted_acts;
            deltas, departed, gains
        });
    }
}

trait BothSides {
    fn copy_from(&mut self, other: &Self);
}

impl BothSides for [Gains; 2] {
    fn copy_from(&mut self, other: &Self) {
        for (to, from) in self.iter_mut().zip(other) {
            copy_fields!(to, from, Gains { ; abilities, icons, labels });
        }
    }
}

impl Decision {
    fn copy_from(&mut self, other: &Decision) {
        copy_fields!(self, other, Decision { seat, kind, forced, context, mulligan_picks; legal, options });
    }
}
