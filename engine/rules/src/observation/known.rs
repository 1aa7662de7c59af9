//! The list of one side's cards that the viewer knows of.

use super::{
    CardWriter, Cell, LEVEL_FACE_DOWN, ListWriter, MARKER_FACE_DOWN, MEMORY_FACE_DOWN, Observer, SideSection,
    UNSEEN, place_of,
};
use crate::ids::{Card, Seat};
use crate::program::Zone;

impl Observer<'_> {
    #[inline(always)]
    pub(super) fn place(&self, card: Card) -> i16 {
        match self.game.board.zone(card) {
            zone if !self.game.board.face_down.has(card) => place_of(zone),
            Zone::Level => LEVEL_FACE_DOWN,
            Zone::Memory => MEMORY_FACE_DOWN,
            _ => MARKER_FACE_DOWN,
        }
    }

    /// Lists them all but the viewer's hand and the characters in the slots.
    #[inline(always)]
    pub(super) fn known_cards<T: Cell>(
        &self,
        seat: Seat,
        is_own: bool,
        into: &mut SideSection<T>,
        writer: impl CardWriter,
    ) {
        let (board, known, ids) =
            (&self.game.board, &self.game.knowledge[self.viewer], &self.setup.matchup.columns[seat].ids);
        let (located, face_down) = (self.located[seat], board.face_down[seat]);
        let (unplaced, all_in) = (known.in_pile[seat] - located, |zone| board.side(seat, zone));
        let mut list = writer.list(ids, into);
        let pile = |zone| (board.padded(seat, zone), board.count(seat, zone));

        list.unordered(all_in(Zone::WaitingRoom), place_of(Zone::WaitingRoom));
        list.whole(pile(Zone::Clock), place_of(Zone::Clock));
        if face_down.is_empty() {
            list.whole(pile(Zone::Level), place_of(Zone::Level));
        } else {
            for (&card, depth) in board.pile(seat, Zone::Level).iter().rev().zip(1..) {
                if located.has(card) {
                    list.add(true, card, self.place(card), depth);
                }
            }
        }
        list.part(pile(Zone::Stock), all_in(Zone::Stock) & located, place_of(Zone::Stock));
        if (all_in(Zone::Deck) & located).any() {
            list.part(pile(Zone::Deck), all_in(Zone::Deck) & located, place_of(Zone::Deck));
        }
        list.unordered(all_in(Zone::Deck) & unplaced, place_of(Zone::Deck));
        match board.count(seat, Zone::Climax) {
            count @ ..2 => list.add(count == 1, board.climax(seat), place_of(Zone::Climax), 1),
            _ => list.whole(pile(Zone::Climax), place_of(Zone::Climax)),
        }
        if all_in(Zone::Resolution).any() {
            list.whole(pile(Zone::Resolution), place_of(Zone::Resolution));
        }
        if !is_own {
            list.unordered(all_in(Zone::Hand) & (located | unplaced), place_of(Zone::Hand));
        }
        list.unordered(all_in(Zone::Memory) - face_down, place_of(Zone::Memory));
        if (face_down | all_in(Zone::Markers) | board.covered[seat]).any() {
            list.unordered(all_in(Zone::Memory) & located & face_down, MEMORY_FACE_DOWN);
            for &card in board.pile(seat, Zone::Markers) {
                if located.has(card) {
                    list.add(true, card, self.place(card), 1 + board.slot(board.host(card)).index());
                }
            }
            for &card in board.pile(seat, Zone::Stage) {
                if board.covered.has(card) {
                    list.add(true, card, place_of(Zone::Stage), 1 + board.slot(card).index());
                }
            }
        }
        list.unordered(known.listed[seat] - located - unplaced, UNSEEN);
        list.finish();
    }
}
