//! Moving cards, with all that a move entails: triggers, lost effects and what each seat learns.

use super::Table;
use crate::ability::Occurrence;
use crate::catalog::reads::Reads;
use crate::event::Event;
use crate::ids::{Card, CardSet, Seat, Slot};
use crate::program::{Flag, Happening, State, Zone};
use crate::random;
use crate::state::board::Destination;

impl Table<'_> {
    #[inline]
    pub(crate) fn send(&mut self, card: Card, to: Destination) {
        self.send_all(&[card], to);
    }

    /// Does nothing if the pile is empty.
    pub(crate) fn send_top(&mut self, seat: Seat, zone: Zone, to: Destination) {
        if let Some(card) = self.game.board.top(seat, zone) {
            self.send(card, to);
        }
    }

    /// Moves the top cards of a face-up pile together, in order, to a zone other than the hand or the field.
    pub(crate) fn send_top_cards(&mut self, seat: Seat, from: Zone, count: usize, to: Zone) {
        if let Some(sink) = &mut self.sink {
            let (pile, ids) = (self.game.board.pile(seat, from), &self.setup.matchup.ids);
            sink.extend(pile[pile.len() - count..].iter().map(|&card| Event::Moves {
                seat,
                card: ids[card],
                from,
                to,
            }));
        }
        // Both seats can follow them, so what they know stays as it is.
        let cards = self.game.board.shift(seat, from, count, to);
        self.renew(seat, cards, from, to);
    }

    /// Moves cards together, to a zone whose order doesn't matter.
    pub(crate) fn send_set(&mut self, cards: CardSet, to: Destination) {
        self.announce_leaving(cards, to.zone());
        cards.into_iter().for_each(|card| self.send_announced(card, to));
    }

    /// Moves cards together. They arrive in the order given.
    #[inline]
    pub(crate) fn send_all(&mut self, cards: &[Card], to: Destination) {
        if cards.iter().any(|&card| self.game.board.zone(card) == Zone::Stage) {
            self.announce_leaving(cards.iter().copied().collect(), to.zone());
        }
        cards.iter().for_each(|&card| self.send_announced(card, to));
    }

    #[inline]
    fn send_announced(&mut self, card: Card, to: Destination) {
        let from = self.relocate(card, to);
        self.announce_arrival(card, from);
    }

    /// Triggers what cards' leaving the stage triggers. That looks back (8.7.4), so it comes before they move.
    pub(crate) fn announce_leaving(&mut self, cards: CardSet, to: Zone) {
        let leaving = cards & self.game.board.all_in(Zone::Stage);
        for card in leaving {
            self.raise(&Occurrence { to: Some(to), leaving, ..Occurrence::about(Happening::Leaves, card) });
            if to == Zone::WaitingRoom {
                self.trigger_encores(card);
            }
            let (delta, departed) = (self.game.delta(card), &mut self.game.derived.departed);
            departed.retain(|(other, _)| *other != card);
            let fitted = departed.try_push((card, delta));
            self.game.require_room(fitted);
        }
        self.game.frame.staged |= leaving;
    }

    #[inline]
    pub(crate) fn announce_arrival(&mut self, card: Card, from: Zone) {
        let to = self.game.board.zone(card);
        if matches!(to, Zone::Stage | Zone::Climax | Zone::Level | Zone::Memory) {
            if (from, to) == (Zone::Hand, Zone::Stage) {
                self.game.board.from_hand_this_turn.insert(card);
            }
            self.game.derived.unchecked |= matches!(to, Zone::Stage | Zone::Climax);
            let cause = self.game.frame.running.then_some((self.game.frame.source, self.game.frame.ability));
            let (other, ability) = cause.unzip();
            self.raise(&Occurrence {
                other,
                ability,
                from: Some(from),
                to: Some(to),
                subject: (!self.game.board.face_down.has(card)).then_some(card),
                ..Occurrence::new(Happening::Placed, card.owner())
            });
        }
    }

    /// Moves the card, which makes it a new object (3.1.4), and returns the zone that it left.
    pub(crate) fn relocate(&mut self, card: Card, to: Destination) -> Zone {
        let (from, seat, matchup) = (self.game.board.zone(card), card.owner(), self.setup.matchup);
        let game = &mut *self.game;
        let pile = game.board.cards_in(seat, from);
        game.board.lift(card);
        game.board.put(card, to);
        let to = to.zone();

        for (viewer, known) in Seat::BOTH.into_iter().zip(&mut game.knowledge) {
            if !known.located.has(card) {
                if game.board.is_visible(card, viewer) || known.shown.has(card) {
                    known.locate(card, pile, matchup);
                } else if from != to {
                    known.lose_one(card, pile, matchup);
                }
            }
        }
        if to == Zone::Hand {
            game.knowledge[seat.other()].mix(card.into());
        }

        self.renew(seat, card.into(), from, to);
        self.emit(|| Event::Moves { seat, card: matchup.ids[card], from, to });
        if from == Zone::Stage {
            self.leave_battle(card);
            for marker in self.game.board.markers(card.into()) {
                self.relocate(marker, Destination::WAITING_ROOM);
            }
        }
        from
    }

    /// The cards have changed zone, so they shed their effects and abilities lose their hold on them (3.1.4).
    #[inline(always)]
    fn renew(&mut self, seat: Seat, cards: CardSet, from: Zone, to: Zone) {
        let (game, conts_in) = (&mut *self.game, &self.setup.matchup.conts_in);
        game.derived.staleness.note(seat, Reads::zone(from) | Reads::zone(to));
        if ((game.derived.altered | conts_in[from as usize] | conts_in[to as usize]) & cards).any() {
            game.derived.staleness.note(seat, Reads::EFFECTS);
            game.derived.restore(cards);
            game.modifiers.retain(|modifier| !cards.has(modifier.card));
        }
        if game.frame.running {
            game.frame.note_move(cards);
        }
        if !(game.waiting.is_empty() & game.delayed.is_empty() & game.uses.is_empty()) {
            game.waiting.iter_mut().for_each(|waiting| waiting.note_move(cards));
            game.delayed.iter_mut().for_each(|delayed| delayed.waiting.note_move(cards));
            game.uses.retain(|used| {
                !cards.has(used.held.card) && !used.held.giver.is_some_and(|giver| cards.has(giver))
            });
        }
    }

    fn leave_battle(&mut self, card: Card) {
        for role in
            self.game.attack.iter_mut().flat_map(|attack| [&mut attack.attacker, &mut attack.defender])
        {
            if role.take_if(|holder| *holder == card).is_some() {
                self.game.derived.staleness.note_both(Reads::BATTLE);
            }
        }
    }

    /// The card stays the same object, with its state, markers and effects.
    pub(crate) fn change_slot(&mut self, card: Card, slot: Slot) {
        self.game.board.set_slot(card, slot);
        self.game.derived.staleness.note(card.owner(), Reads::zone(Zone::Stage));
        self.leave_battle(card);
        let id = self.setup.matchup.ids[card];
        self.emit(|| Event::ChangesSlot { seat: card.owner(), card: id, slot });
    }

    /// Returns the cards whose state changed.
    pub(crate) fn set_state(&mut self, cards: CardSet, state: State) -> CardSet {
        let game = &*self.game;
        let changing = (cards & game.board.all_in(Zone::Stage)).filter(|card| {
            game.board.spots[card].state != state
                && !(state == State::Reverse && game.has_flag(card, Flag::CannotReverse))
        });
        for card in changing {
            self.game.board.spots[card].state = state;
            self.game.derived.staleness.note(card.owner(), Reads::STATES);
            let id = self.setup.matchup.ids[card];
            self.emit(|| Event::ChangesState { seat: card.owner(), card: id, state });
        }
        for card in changing.into_iter().filter(|_| state == State::Reverse) {
            self.raise(&Occurrence {
                other: self.game.battle_opponent(card),
                ..Occurrence::about(Happening::Reversed, card)
            });
        }
        changing
    }

    /// Turns cards of the level zone and memory face up or down, and returns those that were not so already.
    pub(crate) fn turn_over(&mut self, cards: CardSet, up: bool) -> CardSet {
        let board = &self.game.board;
        let cards = cards & (board.all_in(Zone::Level) | board.all_in(Zone::Memory));
        let turning = if up { cards & board.face_down } else { cards - board.face_down };
        if up {
            Seat::BOTH.into_iter().for_each(|viewer| self.show_all(viewer, turning, true));
            self.game.board.face_down -= turning;
        } else {
            self.game.board.face_down |= turning;
        }
        self.game.derived.staleness.note_both(Reads::EFFECTS);
        turning
    }

    /// Shuffles a deck or a stock.
    pub(crate) fn shuffle(&mut self, seat: Seat, zone: Zone) {
        let game = &mut *self.game;
        random::shuffle(game.board.sorted(seat, zone), game.seed, seat, game.shuffles[seat]);
        game.shuffles[seat] += 1;
        game.derived.staleness.note(seat, Reads::zone(zone));
        let cards = game.board.cards_in(seat, zone);
        if zone == Zone::Deck {
            game.knowledge.iter_mut().for_each(|known| known.mix(cards));
            self.emit(|| Event::Shuffles { seat });
        } else {
            game.knowledge.iter_mut().for_each(|known| known.lose_track(cards));
        }
    }

    /// An ordered pile's cards are shown in their order, and the others by number.
    pub(crate) fn show_all(&mut self, viewer: Seat, cards: CardSet, in_place: bool) {
        let stock = cards & self.game.board.all_in(Zone::Stock);
        (cards - stock).into_iter().for_each(|card| self.show(viewer, card, in_place));
        for seat in Seat::BOTH.into_iter().filter(|seat| (stock & seat.cards()).any()) {
            let pile = *self.game.board.pile(seat, Zone::Stock);
            pile.iter().filter(|&&card| stock.has(card)).for_each(|&card| self.show(viewer, card, true));
        }
    }

    /// `viewer` sees what the card is and, with `in_place`, exactly where it lies.
    pub(crate) fn show(&mut self, viewer: Seat, card: Card, in_place: bool) {
        let (zone, matchup) = (self.game.board.zone(card), self.setup.matchup);
        let pile = self.game.board.cards_in(card.owner(), zone);
        if self.game.board.is_visible(card, viewer) {
            return;
        }
        if zone == Zone::Hand || (zone == Zone::Deck && !in_place) {
            self.game.knowledge[viewer].show(card, pile, matchup);
        } else {
            self.game.knowledge[viewer].locate(card, pile, matchup);
        }
        self.emit(|| Event::Sees { seat: viewer, card: matchup.ids[card] });
    }
}
