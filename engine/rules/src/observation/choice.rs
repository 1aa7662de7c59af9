//! What is being asked of the viewer, and what each option is.

use super::{Cell, ChoiceSection, OPPOSING, Observer, place_of, small};
use crate::action::MAX_OPTIONS;
use crate::catalog::AbilityId;
use crate::ids::{Card, Seat};
use crate::program::Zone;
use crate::state::decision::{Choice, Context, Decision};

impl Observer<'_> {
    /// The card that prints the ability, and its number. For one of the rules' own, the card is its holder.
    pub(super) fn ability<T: Cell>(&self, holder: Card, ability: AbilityId) -> (T, T) {
        let code = &self.setup.catalog[ability];
        (if code.origin == 0 { self.id(holder) } else { small(code.origin.into()) }, T::from(code.number))
    }

    fn id_if_known<T: Cell>(&self, card: Card) -> T {
        self.id(card.only_if(self.knows(card)))
    }

    fn sided<T: Cell>(&self, place: i16, seat: Seat) -> T {
        T::from(if seat == self.viewer { place } else { place + OPPOSING })
    }

    /// The `option_index` of a card.
    #[inline(always)]
    pub fn index(&self, card: Card) -> usize {
        let board = &self.game.board;
        match board.zone(card) {
            Zone::Stage => 1 + board.slot(card).index(),
            Zone::Markers => 1 + board.slot(board.host(card)).index(),
            Zone::Hand if card.owner() == self.viewer => 1 + board.height(card),
            Zone::Hand | Zone::WaitingRoom | Zone::Memory => 0,
            zone if self.game.knowledge[self.viewer].located.has(card) => {
                board.count(card.owner(), zone) - board.height(card)
            }
            _ => 0,
        }
    }

    #[inline(always)]
    pub(super) fn choice<T: Cell>(&self, decision: &Decision, into: &mut ChoiceSection<T>) {
        let (game, context) = (self.game, decision.context);
        into.decision = small(1 + decision.kind as usize);
        if game.frame.running | !decision.options.is_empty() | (context != Context::default()) {
            self.question(decision, into);
        }
    }

    /// The rest of it, which most decisions leave blank.
    #[inline(never)]
    fn question<T: Cell>(&self, decision: &Decision, into: &mut ChoiceSection<T>) {
        let (game, context) = (self.game, decision.context);
        (into.prompt, into.purpose) = (small(context.prompt as usize), small(context.purpose as usize));
        into.subject = context.subject.map_or(T::ZERO, |card| self.id_if_known(card));
        (into.remaining, into.stock_cost) =
            (small(context.remaining.into()), small(context.stock_cost.into()));
        if game.frame.running {
            let (source, code) = (game.frame.source, &self.setup.catalog[game.frame.ability]);
            into.source = self.id(source);
            if self.located.has(source) {
                into.source_place = self.sided(self.place(source), source.owner());
            }
            if game.board.zone(source) == Zone::Stage {
                into.source_slot = small(self.index(source));
            }
            (into.ability_card, into.ability) = (small(code.origin.into()), T::from(code.number));
            into.ability_step = small(game.frame.address.into());
            into.noted = small(game.frame.noted.clamp(0, i16::MAX.into()) as usize);
            into.picked_count = small(game.frame.progress.picked.len());
            for (cell, &card) in into.picked.iter_mut().zip(game.frame.progress.picked.iter().rev()) {
                *cell = self.id_if_known(card);
            }
        }
        into.option_count = small(decision.options.len());
        for (at, &option) in (0..MAX_OPTIONS).zip(decision.options.iter()) {
            [into.option_card[at], into.option_place[at], into.option_index[at], into.option_detail[at]] =
                self.option(option);
        }
    }

    #[inline(always)]
    fn option<T: Cell>(&self, option: Choice) -> [T; 4] {
        let of_ability = |holder: Card, ability, index| {
            let (card, number) = self.ability(holder, ability);
            [card, self.sided(self.place(holder), holder.owner()), small(index), number]
        };
        let plain = |index, detail| [T::ZERO, T::ZERO, small(index), small(detail)];
        match option {
            Choice::Card(card) => [
                self.id_if_known(card),
                self.sided(self.place(card), card.owner()),
                small(self.index(card)),
                T::ZERO,
            ],
            Choice::Slot(seat, slot) => {
                let occupant = self.game.board.at(seat, slot).map_or(T::ZERO, |card| self.id(card));
                [occupant, self.sided(place_of(Zone::Stage), seat), small(1 + slot.index()), T::ZERO]
            }
            Choice::Ability(holder, ability) => of_ability(holder, ability, self.index(holder)),
            Choice::Waiting(index) => {
                let waiting = &self.game.waiting[usize::from(index)];
                let (holder, was_on_stage) = (waiting.source(), waiting.cards[0].was_on_stage);
                let index = if was_on_stage { 1 + self.game.board.slot(holder).index() } else { 0 };
                let mut cells = of_ability(holder, waiting.ability, index);
                if !self.located.has(holder) {
                    cells[1] = T::from(super::UNSEEN);
                }
                cells
            }
            Choice::Mode(index, purpose) => plain(1 + usize::from(index), purpose as usize),
            Choice::Icon(icon) => plain(1 + icon as usize, 0),
            Choice::Yes | Choice::Refresh => plain(1, 0),
            Choice::LevelUp => plain(2, 0),
        }
    }
}
