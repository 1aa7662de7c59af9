//! Runs the resolving ability, one operation at a time.
//!
//! An operation that asks something returns without moving on. It runs again with the answer in
//! [`Progress::answer`](crate::state::frame::Progress), so a paused ability is plain data.

use super::Occurrence;
use crate::action::Action;
use crate::catalog::AbilityId;
use crate::catalog::code::{
    AbilityCode, AbilityKind, Address, BATTLE_OPPONENT, ChangeCode, Charge, ModeCode, OTHER, Op, Price,
    SUBJECT, THIS,
};
use crate::catalog::reads::Tier;
use crate::event::Event;
use crate::ids::{Card, CardSet, Seat};
use crate::list::List;
use crate::play::Table;
use crate::program::{Agency, Cards, Extra, Flag, Happening, Keyword, Quantity, State, Until, Zone};
use crate::state::board::Destination;
use crate::state::decision::{Choice, Context, Prompt, Purpose};
use crate::state::effects::{ANY_NEXT_TURN, Delayed, Held, Hold, Modifier, Waiting};
use crate::state::frame::{Binding, Frame};
use crate::state::{AttackStep, EndReason, Outcome};

impl Table<'_> {
    /// Starts to resolve an ability of `source` that did not trigger.
    pub(crate) fn resolve(&mut self, source: Card, ability: AbilityId) {
        self.game.frame.start(source, ability);
        self.begin_resolving();
    }

    pub(crate) fn resolve_triggered(&mut self, waiting: &Waiting) {
        let frame = &mut self.game.frame;
        frame.start(waiting.source(), waiting.ability);
        (frame.is_triggered, frame.damage) = (true, waiting.damage);
        frame.bind(0, waiting.captured.iter().copied().collect());
        for (variable, remembered) in [THIS, SUBJECT, OTHER, BATTLE_OPPONENT].into_iter().zip(waiting.cards) {
            frame.recall(variable, remembered);
        }
        self.begin_resolving();
    }

    #[inline(always)]
    fn begin_resolving(&mut self) {
        self.game.is_busy = true;
        let (source, code) = (self.game.frame.source, &self.setup.catalog[self.game.frame.ability]);
        if self.is_reporting() {
            let unmet = self.is_unmet(code);
            self.emit(|| Event::Resolves {
                seat: source.owner(),
                card: code.origin,
                ability: code.number,
                unmet,
            });
        }
        if self.game.board.zone(source) == Zone::Hand && matches!(code.kind, AbilityKind::Act { .. }) {
            self.show(source.owner().other(), source, false);
        }
    }

    /// Whether all that the ability does hangs on conditions that fail.
    #[cold]
    fn is_unmet(&mut self, code: &AbilityCode) -> bool {
        self.settle();
        let (mut address, mut has_failed) = (0, false);
        loop {
            address = match code.ops.get(usize::from(address)) {
                None | Some(Op::DiscardEvent) => return has_failed,
                Some(Op::Jump(target)) => *target,
                Some(Op::JumpUnless(condition, target)) if !self.query().holds(condition) => {
                    has_failed = true;
                    *target
                }
                Some(Op::JumpUnless(..) | Op::Play { .. }) => address + 1,
                Some(_) => return false,
            }
        }
    }

    /// Runs operations until the ability ends, or something else has to come first.
    #[inline(never)]
    pub(crate) fn run_ability(&mut self) {
        let ability = self.game.frame.ability;
        let code = &self.setup.catalog[ability];
        loop {
            self.run_operation(code);
            // An ability that plays an event gives way to the event's.
            if !self.game.frame.running | (self.game.frame.ability != ability) | self.is_held_up()
                || !self.tick()
            {
                break;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn end_ability(&mut self) {
        let frame = &mut self.game.frame;
        frame.stop();
        if frame.discarded_climax && self.setup.catalog[frame.ability].keywords.has(Keyword::Brainstorm) {
            self.raise(&Occurrence::about(Happening::Brainstormed, self.game.frame.source));
        }
        self.game.knowledge.iter_mut().for_each(|known| known.shown = CardSet::EMPTY);
    }

    #[inline(always)]
    fn run_operation(&mut self, code: &AbilityCode) {
        self.settle();
        let Some(op) = code.ops.get(usize::from(self.game.frame.address)) else {
            return self.end_ability();
        };
        let (query, source) = (self.query(), self.game.frame.source);
        match op {
            Op::Choose(choose) => self.run_choose(choose),
            &Op::Random(who, into) => self.run_random(query.seat(who), into),
            &Op::LoseTrait { ref of, up_to, ref cards, until } => {
                self.run_lose_trait((of, up_to), cards, until)
            }
            Op::FinishPlaying => self.finish_playing(),
            Op::PlayCard { cards, free } => self.play_by_ability(query.live(cards), *free),
            Op::PayToPlay => {
                let count = self.cost_to_play(source).clamp(0, u8::MAX.into()) as u8;
                self.run_pay_stock(count, &Price { charge: Charge::PLAY, ..Price::default() });
            }
            &Op::Extra(ability, what) => self.run_extra(ability, what),
            Op::Proceed(to) => {
                let has_skipped = self.proceed(*to);
                self.game.frame.finish(has_skipped);
            }
            Op::Win => self.game.end(Outcome::loss(source.owner().other(), EndReason::Effect)),
            &Op::Look { by, who, ref count, up_to, reveal, into } => {
                self.run_look([query.seat(by), query.seat(who)], count, up_to, reveal, into)
            }
            Op::Move { by, cards, to, into } => self.run_move(query.seat(*by), cards, to, *into),
            Op::Take(take) => self.run_take(take),
            Op::Exchange(first, second, state) => {
                self.run_exchange(query.live(first), query.live(second), *state)
            }
            Op::Face(cards, up) => {
                let turned = self.turn_over(query.live(cards), *up);
                self.game.frame.finish_on(cards, turned.any());
            }
            Op::Defend(cards) => {
                let defends = query.live(cards).single().is_some_and(|card| self.defend_with(card));
                self.game.frame.finish(defends);
            }
            Op::PayStock { count, rest } => self.run_pay_stock(*count, rest),
            &Op::Play { limit, purpose, declined } => self.run_play(limit, purpose, declined),
            &Op::Impose(ability, until) => self.run_impose(ability, until),
            Op::Reposition { cards, slots, optional } => self.run_reposition(cards, slots, *optional),
            Op::Modify { cards, changes, until } => self.run_modify(query.live(cards), changes, *until),
            Op::Delay { ability, cards, this_turn, number } => {
                self.run_delay(*ability, cards.as_ref(), *this_turn, number.as_ref())
            }
            Op::Modal(by, modes) => self.run_modal(query.seat(*by), modes),
            Op::Note(value) => {
                self.game.frame.noted = query.quantity(value);
                self.game.frame.go_on();
            }
            Op::Show { cards, to_both } => {
                let in_place = matches!(cards, Cards::Top { .. } | Cards::Bottom { .. });
                let shown = query.live(cards);
                self.show_all(source.owner(), shown, in_place);
                if *to_both {
                    self.show_all(source.owner().other(), shown, in_place);
                }
                self.game.frame.finish_on(cards, shown.any());
            }
            Op::Bind { cards, into } => {
                let binding = Binding { cards: query.cards(cards), live: query.live(cards) };
                let mut repeats = self.game.frame.repeats;
                repeats.retain(|(variable, _)| variable != into);
                let fitted = query.repeats(cards).all(|card| repeats.try_push((*into, card)));
                self.game.require_room(fitted);
                self.game.frame.set(*into, binding);
                self.game.frame.repeats = repeats;
                self.game.frame.go_on();
            }
            Op::Shuffle(who, zone) => {
                self.shuffle(query.seat(*who), *zone);
                self.game.frame.go_on();
            }
            Op::SetState(cards, state) => {
                let targets = query.live(cards);
                let is_spared = *state == State::Reverse
                    && code.agency() == Some(Agency::Auto)
                    && self.setup.matchup.characters.has(source);
                let spared = if is_spared {
                    self.game.all_flagged(Flag::CannotReverseByOpposingAuto) - source.owner().cards()
                } else {
                    CardSet::EMPTY
                };
                let changed = self.set_state(targets - spared, *state);
                self.game.frame.finish_on(cards, changed.any() && changed == targets);
            }
            Op::Damage(who, amount, _) => {
                let in_play =
                    matches!(self.game.board.zone(source), Zone::Stage | Zone::Climax | Zone::Resolution);
                let dealer = self.game.frame.variable(THIS).live.first().filter(|_| in_play);
                let target = query.seat(*who);
                let amount = query.effect_damage(self.game.frame.ability, target, query.quantity(amount));
                let dealt = self.deal_damage(target, dealer, amount);
                self.game.frame.canceled = false;
                self.game.frame.finish(dealt);
            }
            Op::Jump(address) => self.game.frame.go_to(*address),
            Op::JumpUnless(condition, _) if query.holds(condition) => {
                self.note_condition(code);
                self.game.frame.go_on();
            }
            Op::JumpUnless(_, address) => self.game.frame.go_to(*address),
            &Op::May { by, ref needs, purpose, declined } => {
                let possible = needs.as_ref().is_none_or(|cards| query.live(cards).any());
                self.run_optional(
                    query.seat(by),
                    possible,
                    Context { prompt: Prompt::May, purpose, ..Context::default() },
                    declined,
                );
            }
            &Op::OfferToPay { ref price, purpose, declined } => {
                let context =
                    Context { prompt: Prompt::Pay, purpose, stock_cost: price.stock, ..Context::default() };
                self.run_optional(source.owner(), query.can_pay(price), context, declined);
            }
            Op::StartPaying => {
                self.game.frame.paying = true;
                self.game.frame.go_on();
            }
            Op::Paid { uses_act } => {
                self.game.frame.paying = false;
                self.game.frame.finish(true);
                let paid = |happening| Occurrence {
                    ability: Some(self.game.frame.ability),
                    ..Occurrence::about(happening, source)
                };
                let (used, paid) = (paid(Happening::Used), paid(Happening::Paid));
                if *uses_act {
                    self.raise(&used);
                }
                if code.keywords.any() {
                    self.raise(&paid);
                }
            }
            Op::StartLoop { depth, times } => {
                self.game.frame.loops[usize::from(*depth)] = query.quantity(times);
                self.game.frame.go_on();
            }
            Op::LoopOrExit { depth, exit } => match &mut self.game.frame.loops[usize::from(*depth)] {
                ..=0 => self.game.frame.go_to(*exit),
                left => {
                    *left -= 1;
                    self.game.frame.go_on();
                }
            },
            Op::DiscardEvent => {
                if self.game.board.zone(source) == Zone::Resolution {
                    self.send(source, Destination::WAITING_ROOM);
                }
                self.game.frame.go_on();
            }
        }
    }

    /// Yes or no, once `seat` has answered. Until then it asks.
    pub(super) fn confirm(&mut self, seat: Seat, context: Context) -> Option<bool> {
        let answer = self.game.frame.progress.answer.take();
        if answer.is_none() {
            self.open_choice(seat, context);
            self.allow(Action::Pass);
            self.offer(Choice::Yes);
            self.ask();
        }
        answer.map(|choice| choice.is_some())
    }

    fn run_optional(&mut self, seat: Seat, possible: bool, context: Context, declined: Address) {
        match if possible { self.confirm(seat, context) } else { Some(false) } {
            Some(true) => self.game.frame.finish(true),
            Some(false) => {
                self.game.frame.done = false;
                self.game.frame.go_to(declined);
            }
            None => {}
        }
    }

    fn run_modal(&mut self, chooser: Seat, modes: &[ModeCode]) {
        if let Some(Some(Choice::Mode(index, _))) = self.game.frame.progress.answer.take() {
            return self.game.frame.go_to(modes[usize::from(index)].start);
        }
        self.open_choice(chooser, Context { prompt: Prompt::Mode, ..Context::default() });
        for (index, mode) in modes.iter().enumerate() {
            self.offer(Choice::Mode(index as u8, mode.purpose));
        }
        self.ask();
    }

    fn run_play(&mut self, limit: u8, purpose: Purpose, declined: Address) {
        let (game, &Frame { source, ability, .. }) = (&*self.game, &self.game.frame);
        let mut instances =
            game.abilities(self.setup, source).filter(|held| held.ability == ability).peekable();
        // A granted ability may have been lost since it triggered.
        let lost = instances.peek().is_none().then(|| Held::printed(source, ability));
        let unspent = instances.chain(lost).find(|&held| game.within_limit(held, Some(limit)));
        let (address, context) =
            (game.frame.address, Context { prompt: Prompt::May, purpose, ..Context::default() });
        self.run_optional(source.owner(), unspent.is_some(), context, declined);
        if let Some(held) = unspent.filter(|_| self.game.frame.address != address && self.game.frame.done) {
            self.game.count_use(held);
        }
    }

    /// How many ends of turn an effect of the resolving ability will see.
    pub(super) fn turns(&self, until: Until) -> u8 {
        let own_turn = self.game.turn_player == self.game.frame.master();
        match until {
            Until::EndOfAttack => 0,
            Until::EndOfTurn => 1,
            Until::EndOfNextTurn if self.setup.matchup.features.extra_turns => ANY_NEXT_TURN,
            Until::EndOfNextTurn => 2,
            Until::EndOfOpponentsNextTurn => 3 - u8::from(own_turn),
            Until::EndOfYourNextTurn => 2 + u8::from(own_turn),
        }
    }

    /// Leaves an ability that no card holds among the delayed ones.
    fn leave_behind(&mut self, ability: AbilityId, turns: u8) {
        let mut waiting = Waiting { ability, ..Waiting::default() };
        (waiting.cards[0].card, waiting.cards[0].hold) = (self.game.frame.source, Hold::Lost);
        let fitted = self.game.tables.delayed_mut().try_push(Delayed { waiting, turns });
        self.game.require_room(fitted);
    }

    fn run_impose(&mut self, ability: AbilityId, until: Until) {
        self.leave_behind(ability, self.turns(until));
        self.game.derived.staleness.note_effect(self.game.frame.master(), Tier::Abilities, true);
        self.game.frame.finish(true);
    }

    fn run_extra(&mut self, ability: AbilityId, what: Extra) {
        let is_owed =
            what == Extra::Turn || self.game.attack.is_some_and(|attack| attack.step == AttackStep::Counter);
        if is_owed {
            self.leave_behind(ability, 0);
        }
        self.game.frame.finish(is_owed);
    }

    fn run_modify(&mut self, cards: CardSet, changes: &[ChangeCode], until: Until) {
        let (source, turns) = (self.game.frame.source, self.turns(until));
        if let (Some(card), [change]) = (cards.single(), changes) {
            self.add_modifier(Modifier {
                card,
                source,
                turns,
                alteration: self.query().alteration(change, card),
            });
            return self.game.frame.finish(true);
        }
        // Every amount is read before any is applied.
        let mut modifiers: List<Modifier, 64> = List::default();
        let mut pairs = cards.into_iter().flat_map(|card| changes.iter().map(move |change| (card, change)));
        let fitted = pairs.all(|(card, change)| {
            modifiers.try_push(Modifier {
                card,
                source,
                turns,
                alteration: self.query().alteration(change, card),
            })
        });
        self.game.require_room(fitted);
        modifiers.iter().for_each(|&modifier| self.add_modifier(modifier));
        self.game.frame.finish(cards.any());
    }

    fn run_delay(
        &mut self,
        ability: AbilityId,
        cards: Option<&Cards>,
        this_turn: bool,
        number: Option<&Quantity>,
    ) {
        let mut waiting = self.game.waiting_for(self.game.frame.source, ability, None);
        waiting.damage =
            number.map_or(0, |number| self.query().quantity(number).clamp(0, u8::MAX.into()) as u8);
        if self.game.frame.variable(THIS).live.is_empty() {
            waiting.cards[0].hold = Hold::Lost;
        }
        let captured = cards.map_or(CardSet::EMPTY, |cards| self.query().live(cards));
        self.game.remembered |= captured;
        let fires_now = matches!(self.setup.catalog[ability].kind, AbilityKind::Auto { channels: 0, .. });
        let fitted = captured.into_iter().all(|card| waiting.captured.try_push(card))
            && if fires_now {
                self.game.tables.waiting_mut().try_push(waiting)
            } else {
                self.game.tables.delayed_mut().try_push(Delayed { waiting, turns: this_turn.into() })
            };
        self.game.require_room(fitted);
        self.game.frame.go_on();
    }
}
