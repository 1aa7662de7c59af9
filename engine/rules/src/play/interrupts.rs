//! Refresh and level-up, which break into whatever is going on (9.2, 9.3).

use super::Table;
use crate::ability::Occurrence;
use crate::action::Action;
use crate::event::Event;
use crate::ids::{Seat, SideSet};
use crate::program::{Happening, Zone};
use crate::state::board::{Destination, LEVEL_UP_AT};
use crate::state::decision::{Choice, Context, DecisionKind, Prompt, Purpose};

impl Table<'_> {
    /// Starts the first that is due, if any is.
    #[inline(never)]
    pub(super) fn interrupt(&mut self) -> bool {
        let board = &mut self.game.board;
        let is_critical =
            |seat| [Zone::Deck, Zone::Clock, Zone::Level].iter().any(|&zone| board.is_critical(seat, zone));
        board.alert = Seat::BOTH.into_iter().any(is_critical);
        board.alert
            && !self.game.frame.paying
            && self.game.turn_player.and_other().into_iter().any(|seat| self.interrupt_for(seat))
    }

    fn interrupt_for(&mut self, seat: Seat) -> bool {
        let board = &self.game.board;
        let refresh = board.count(seat, Zone::Deck) == 0 && board.count(seat, Zone::WaitingRoom) > 0;
        match (refresh, board.count(seat, Zone::Clock) >= LEVEL_UP_AT) {
            (true, true) => {
                self.open_choice(seat, Context { prompt: Prompt::RuleOrder, ..Context::default() });
                self.offer(Choice::Refresh);
                self.offer(Choice::LevelUp);
                self.ask();
            }
            (true, false) => self.refresh(seat),
            (false, true) => self.offer_level_up(seat),
            (false, false) => return false,
        }
        true
    }

    pub(super) fn refresh(&mut self, seat: Seat) {
        self.emit(|| Event::Refreshes { seat });
        self.send_run(seat, Zone::WaitingRoom, 0..self.game.board.count(seat, Zone::WaitingRoom), Zone::Deck);
        self.shuffle(seat, Zone::Deck);
        if self.rules().enable_refresh_penalty {
            self.send_top(seat, Zone::Deck, Zone::Clock);
        }
        self.raise(&Occurrence::new(Happening::Refresh, seat));
    }

    /// All seven cards are options, so that an option's index is its action's. Only a first copy is legal.
    pub(super) fn offer_level_up(&mut self, seat: Seat) {
        if !self.rules().enable_level_up_choice {
            return self.level_up(seat, 0);
        }
        self.open(seat, DecisionKind::LevelUp);
        self.game.decision.context.purpose = Purpose::ToLevel;
        let mut seen = SideSet::EMPTY;
        for index in 0..LEVEL_UP_AT {
            let card = self.game.board.padded(seat, Zone::Clock).at(index);
            self.game.tables.options_mut().push(Choice::Card(card));
            self.allow_if(!seen.has(card), Action::LevelUp { index: index as u8 });
            seen |= self.setup.matchup.copies[card];
        }
        self.ask();
    }

    #[inline(never)]
    pub(super) fn level_up(&mut self, seat: Seat, index: u8) {
        let card = self.game.board.pile(seat, Zone::Clock)[usize::from(index)];
        self.send_from(card, Zone::Clock, Destination::Top(Zone::Level));
        self.send_run(seat, Zone::Clock, 0..LEVEL_UP_AT - 1, Zone::WaitingRoom);
        self.raise(&Occurrence::new(Happening::LevelUp, seat));
    }
}
