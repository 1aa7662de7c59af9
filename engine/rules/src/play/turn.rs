//! The procedure of a turn (section 6), but for the attack phase.

use super::Table;
use crate::ability::Occurrence;
use crate::action::Action;
use crate::catalog::reads::Reads;
use crate::event::Event;
use crate::ids::{CardSet, Seat};
use crate::program::{Flag, Happening, Phase, State, Zone};
use crate::state::Step;
use crate::state::board::Destination;
use crate::state::decision::{Context, DecisionKind, Prompt, Purpose};

const HAND_LIMIT: usize = 7;

impl Table<'_> {
    pub(super) fn step(&mut self) {
        let seat = self.game.turn_player;
        match self.game.step {
            Step::Mulligan(seat) => self.offer_mulligan(seat),
            Step::Begin(phase) => self.begin(phase),
            Step::Stand => self.stand(seat),
            Step::Draw => {
                self.game.draws = (seat, 1);
                self.check_then(Step::Begin(Phase::Clock));
            }
            Step::Clock => self.offer_clock(seat),
            Step::Main => self.offer_main(seat),
            Step::Climax => self.offer_climax(seat),
            Step::DeclareAttack => self.offer_attacks(seat),
            Step::Redirect(slot, kind) => self.redirect(slot, kind),
            Step::BeginTriggers => self.begin_trigger_step(),
            Step::TriggerCheck => self.trigger_check(seat),
            Step::TriggerIcons => self.next_icon(seat),
            Step::Counter => self.offer_counter(seat.other()),
            Step::AttackDamage => self.attack_damage(seat.other()),
            Step::Battle => self.battle(),
            Step::EndAttack => self.end_attack(),
            Step::LeaveAttack => self.leave_attack(),
            Step::Encore => self.encore_step(),
            Step::Discard => self.discard(seat),
            Step::EndTurn => self.end_turn(seat),
        }
    }

    pub(super) fn pass(&mut self) {
        match self.game.step {
            Step::Clock => self.check_then(Step::Begin(Phase::Main)),
            Step::Main => self.game.step = Step::Begin(Phase::Climax),
            Step::Climax => self.check_then(Step::Begin(Phase::Attack)),
            Step::DeclareAttack => self.game.step = Step::Begin(Phase::Encore),
            Step::Counter => self.check_then(Step::AttackDamage),
            step => unreachable!("nobody passes in {step:?}"),
        }
    }

    fn begin(&mut self, phase: Phase) {
        let (seat, turn) = (self.game.turn_player, self.game.turn);
        let first_step = match phase {
            Phase::Mulligan => return self.game.step = Step::Mulligan(seat),
            Phase::Clock if !self.rules().enable_clock_phase => return self.begin(Phase::Main),
            Phase::Climax if !self.rules().enable_climax_phase => return self.begin(Phase::Attack),
            Phase::Stand => Step::Stand,
            Phase::Draw => Step::Draw,
            Phase::Clock => Step::Clock,
            Phase::Main => Step::Main,
            Phase::Climax => Step::Climax,
            Phase::Attack => Step::DeclareAttack,
            Phase::Encore => Step::Encore,
            Phase::End => Step::Discard,
        };
        self.game.phase = phase;
        self.game.derived.staleness.note_both(Reads::PHASE);
        self.emit(|| Event::Begins { seat, turn, phase });
        self.raise(&Occurrence { phase: Some(phase), ..Occurrence::new(Happening::Begins, seat) });
        self.check_then(first_step);
    }

    fn offer_mulligan(&mut self, seat: Seat) {
        self.open(seat, DecisionKind::Mulligan);
        self.allow(Action::MulliganConfirm);
        let unpicked = self.game.board.cards_in(seat, Zone::Hand) - self.game.decision.mulligan_picks;
        self.for_each_in_hand(seat, unpicked, |table, hand_index, _| {
            table.allow(Action::MulliganSelect { hand_index })
        });
        self.ask();
    }

    pub(super) fn pick_for_mulligan(&mut self, seat: Seat, hand_index: u8) {
        let card = self.in_hand(seat, hand_index);
        self.game.decision.mulligan_picks.insert(card);
    }

    pub(super) fn mulligan(&mut self, seat: Seat) {
        let picks = std::mem::take(&mut self.game.decision.mulligan_picks);
        self.send_set(picks, Destination::WAITING_ROOM);
        self.game.draws = (seat, picks.len() as u8);
        let was_first = seat == self.game.turn_player;
        self.game.step = if was_first { Step::Mulligan(seat.other()) } else { Step::Begin(Phase::Stand) };
    }

    fn stand(&mut self, seat: Seat) {
        self.settle();
        let stage = self.game.board.cards_in(seat, Zone::Stage);
        self.set_state(
            stage.filter(|card| !self.game.has_flag(card, Flag::CannotStandInStandPhase)),
            State::Stand,
        );
        self.check_then(Step::Begin(Phase::Draw));
    }

    pub(super) fn draw_by_rule(&mut self) {
        self.game.draws.1 -= 1;
        self.send_top(self.game.draws.0, Zone::Deck, Destination::HAND);
    }

    fn offer_clock(&mut self, seat: Seat) {
        self.open(seat, DecisionKind::Clock);
        self.allow(Action::Pass);
        self.for_each_in_hand(seat, seat.cards(), |table, hand_index, _| {
            table.allow(Action::ClockFromHand { hand_index })
        });
        self.ask();
    }

    pub(super) fn clock(&mut self, seat: Seat, hand_index: u8) {
        self.send(self.in_hand(seat, hand_index), Destination::Top(Zone::Clock));
        self.game.draws = (seat, 2);
        self.check_then(Step::Begin(Phase::Main));
    }

    fn discard(&mut self, seat: Seat) {
        let hand = self.game.board.cards_in(seat, Zone::Hand);
        if let excess @ 1.. = hand.len().saturating_sub(HAND_LIMIT) {
            let (prompt, purpose) = (Prompt::HandLimit, Purpose::ToWaitingRoom);
            self.open_choice(
                seat,
                Context { prompt, purpose, remaining: excess as u8, ..Context::default() },
            );
            self.offer_cards(hand);
            return self.ask();
        }
        self.send_set(self.game.board.cards_in(seat, Zone::Climax), Destination::WAITING_ROOM);
        self.game.check_acted = false;
        self.check_then(Step::EndTurn);
    }

    fn end_turn(&mut self, seat: Seat) {
        // A modifier with more turns to see loses one only when the turn is really over.
        self.expire_modifiers(|modifier| modifier.turns <= 1);
        if self.game.check_acted || self.game.board.count(seat, Zone::Hand) > HAND_LIMIT {
            // The phase runs again, but only what was set up since can still trigger on it (6.8).
            self.raise_delayed(&Occurrence {
                phase: Some(Phase::End),
                ..Occurrence::new(Happening::Begins, seat)
            });
            return self.check_then(Step::Discard);
        }
        let game = &mut *self.game;
        game.modifiers.iter_mut().for_each(|modifier| modifier.turns -= 1);
        if !game.delayed.is_empty() {
            game.delayed.retain(|delayed| delayed.turns != 1);
            game.delayed.iter_mut().for_each(|delayed| delayed.turns = delayed.turns.saturating_sub(1));
            game.derived.staleness.note_both(Reads::EFFECTS);
        }
        game.uses.clear();
        game.board.from_hand_this_turn = CardSet::EMPTY;
        game.derived.staleness.note_both(Reads::TURN);
        (game.moves_made, game.attacks_made) = (0, 0);
        (game.turn, game.turn_player) = (game.turn + 1, seat.other());
        self.begin(Phase::Stand);
    }
}
