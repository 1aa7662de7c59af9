//! Playing cards and using ACTs: the main phase, the climax phase and the counter step (8.6).

use super::Table;
use crate::Setup;
use crate::ability::Occurrence;
use crate::action::{ACTS_PER_SLOT, Action};
use crate::catalog::code::AbilityKind;
use crate::catalog::{AbilityId, TABULATED};
use crate::ids::{Card, CardSet, DECK_SIZE, Seat, Slot};
use crate::list::List;
use crate::program::{Flag, Happening, Keyword, Phase, Stat, State, Zone};
use crate::state::board::Destination;
use crate::state::decision::{Choice, DecisionKind};
use crate::state::effects::Held;
use crate::state::{AttackStep, Game, Step};
use std::hint::select_unpredictable;

impl Game {
    /// The card's ACTs for the main phase or for the counter step, printed ones first.
    pub(crate) fn acts<'a>(
        &'a self,
        setup: Setup<'a>,
        card: Card,
        as_counter: bool,
    ) -> impl Iterator<Item = Held> + 'a {
        self.abilities(setup, card).filter(move |held| {
            let code = &setup.catalog[held.ability];
            matches!(code.kind, AbilityKind::Act { counter, .. } if counter == as_counter)
                && code.works_in(self.board.zone(card))
        })
    }
}

impl Table<'_> {
    pub(super) fn in_hand(&self, seat: Seat, index: u8) -> Card {
        self.game.board.pile(seat, Zone::Hand)[usize::from(index)]
    }

    /// Visits the hand's cards that are among `cards`, in order, and only the first of identical copies.
    #[inline]
    pub(super) fn for_each_in_hand(
        &mut self,
        seat: Seat,
        cards: CardSet,
        mut visit: impl FnMut(&mut Self, u8, Card),
    ) {
        let mut left = cards & self.game.board.cards_in(seat, Zone::Hand);
        if left.is_empty() {
            return;
        }
        let apart = self.game.singled_out() & left;
        let mut firsts: List<u8, { DECK_SIZE + 1 }> = List::default();
        for (index, &card) in self.game.board.pile(seat, Zone::Hand).iter().enumerate() {
            firsts.push_if(left.has(card), index as u8);
            left -= self.setup.matchup.copies(card.only_if(left.has(card) & !apart.has(card))) - apart;
        }
        firsts.iter().for_each(|&index| visit(self, index, self.in_hand(seat, index)));
    }

    /// The hand's cards of `cards` whose level, colour and cost `seat` can meet (8.6.2).
    fn playable(&self, seat: Seat, cards: CardSet) -> CardSet {
        let (game, matchup, rules) = (&*self.game, self.setup.matchup, self.rules());
        let cards = cards & game.board.cards_in(seat, Zone::Hand);
        let sources = (game.board.cards_in(seat, Zone::Level) | game.board.cards_in(seat, Zone::Clock))
            - game.board.face_down;
        let if_present =
            |color: CardSet| select_unpredictable((color & sources).any(), color, CardSet::EMPTY);
        let in_color: CardSet = matchup.colors.into_iter().map(if_present).collect();
        let (own_level, stock) =
            (game.board.count(seat, Zone::Level) as i32, game.board.count(seat, Zone::Stock) as i32);
        let in_color = if rules.enforce_color_requirement { in_color } else { cards };
        let at_most = |table: &[CardSet; TABULATED], most: i32| table[(most as usize).min(TABULATED - 1)];
        let affordable =
            if rules.enforce_cost_requirement { at_most(&matchup.cost_at_most, stock) } else { cards };
        let colorless = matchup.level_at_most[0] - matchup.climaxes;
        let as_printed = at_most(&matchup.level_at_most, own_level) & affordable & (in_color | colorless);
        let unusual = cards & (game.derived.altered | matchup.untabulated);
        ((cards & as_printed) - unusual)
            | unusual.filter(|card| {
                let level = game.stat(self.setup, card, Stat::Level);
                let needs_color =
                    ((level > 0) | matchup.climaxes.has(card)) & !game.has_flag(card, Flag::IgnoresColor);
                (level <= own_level)
                    & (!needs_color | in_color.has(card))
                    & (self.cost_to_play(card) <= stock)
                    & !game.has_flag(card, Flag::CannotBePlayed)
            })
    }

    fn cost_to_play(&self, card: Card) -> i32 {
        if self.rules().enforce_cost_requirement { self.game.stat(self.setup, card, Stat::Cost) } else { 0 }
    }

    fn pay_to_play(&mut self, card: Card) {
        for _ in 0..self.cost_to_play(card) {
            self.send_top(card.owner(), Zone::Stock, Destination::WAITING_ROOM);
        }
    }

    pub(super) fn offer_main(&mut self, seat: Seat) {
        self.open(seat, DecisionKind::Main);
        self.allow(Action::Pass);
        let matchup = self.setup.matchup;
        let characters = if self.rules().allow_character { matchup.characters } else { CardSet::EMPTY };
        let events = if self.rules().allow_event { matchup.events } else { CardSet::EMPTY };
        let playable = self.playable(seat, characters | events);
        self.for_each_in_hand(seat, playable & characters, |table, hand_index, _| {
            Slot::ALL
                .into_iter()
                .for_each(|slot| table.allow(Action::MainPlayCharacter { hand_index, slot }));
        });
        self.for_each_in_hand(seat, playable - characters, |table, hand_index, _| {
            table.allow(Action::MainPlayEvent { hand_index });
        });
        if self.game.moves_made < self.rules().max_moves_per_turn {
            self.offer_moves(seat);
        }
        let in_order = self.game.decision.legal.len();
        let holders = matchup.acts[0].any | self.game.derived.granted_acts;
        for card in (holders & self.game.board.all_in(Zone::Stage)).owned_by(seat) {
            let slot = self.game.board.spots[card].slot;
            for &(index, _) in self.usable_acts(card, false).iter() {
                if usize::from(index) < ACTS_PER_SLOT {
                    self.allow(Action::MainActivateAbility { slot, ability_index: index });
                }
            }
        }
        self.offer_unnamed_acts(seat, false);
        self.game.decision.legal[in_order..].sort_unstable();
        self.ask();
    }

    fn offer_moves(&mut self, seat: Seat) {
        let occupants = self.game.board.occupants(seat);
        let free = occupants.map(|card| !self.game.has_flag(card, Flag::CannotMove));
        for from_slot in Slot::ALL {
            let movable = (occupants[from_slot.index()] != Card::NONE) & free[from_slot.index()];
            for to_slot in Slot::ALL {
                if to_slot != from_slot {
                    self.allow_if(movable & free[to_slot.index()], Action::MainMove { from_slot, to_slot });
                }
            }
        }
    }

    /// Offers as options the usable ACTs that have no action id of their own.
    fn offer_unnamed_acts(&mut self, seat: Seat, counter: bool) {
        let board = &self.game.board;
        let holders = (self.setup.matchup.acts[usize::from(counter)].unnamed
            | self.game.derived.granted_acts)
            & seat.cards();
        let holders = holders - board.all_in(Zone::Deck) - board.all_in(Zone::Stock) - board.face_down;
        let has_unnamed = |card: Card| self.unnamed_acts(card, counter).next().is_some();
        let holders = holders.filter(has_unnamed);
        if holders.is_empty() {
            return;
        }
        for &card in self.distinct(seat, holders).iter() {
            for ability in self.unnamed_acts(card, counter) {
                self.offer(Choice::Ability(card, ability));
            }
        }
    }

    fn unnamed_acts(&self, card: Card, counter: bool) -> impl Iterator<Item = AbilityId> + use<> {
        let zone = self.game.board.zone(card);
        let mut acts = self.usable_acts(card, counter);
        match (zone, counter) {
            (Zone::Stage, false) => acts.retain(|&mut (index, _)| usize::from(index) >= ACTS_PER_SLOT),
            (Zone::Hand, true) if !acts.is_empty() && !self.is_counter_event(card) => _ = acts.remove(0),
            _ => {}
        }
        (0..acts.len()).map(move |index| acts[index].1)
    }

    /// Each different ACT of the card that can be used now, with its index among the card's ACTs.
    fn usable_acts(&self, card: Card, counter: bool) -> List<(u8, AbilityId), 16> {
        let mut usable: List<(u8, AbilityId), 16> = List::default();
        for (index, held) in self.game.acts(self.setup, card, counter).enumerate() {
            if !usable.iter().any(|&(_, ability)| ability == held.ability) && self.can_use(held) {
                usable.push((index as u8, held.ability));
            }
        }
        usable
    }

    fn can_use(&self, held: Held) -> bool {
        let code = &self.setup.catalog[held.ability];
        let AbilityKind::Act { condition, limit, price, .. } = &code.kind else { return false };
        let query = self.query_for(held.card);
        self.game.within_limit(held, *limit)
            && !self.game.has_flag(held.card, Flag::CannotUseAct)
            && !(code.keywords.contains(&Keyword::Backup)
                && self.game.has_flag(held.card, Flag::CannotUseBackup))
            && query.holds_if_any(condition)
            && query.can_pay(price)
    }

    pub(super) fn play_character(&mut self, card: Card, slot: Slot) {
        self.pay_to_play(card);
        self.send(card, Destination::Stage(slot, State::Stand));
        self.check_then(Step::Main);
    }

    pub(super) fn play_event(&mut self, card: Card) {
        self.pay_to_play(card);
        self.send(card, Destination::Top(Zone::Resolution));
        self.raise(&Occurrence::about(Happening::Played, card));
        let catalog = self.setup.catalog;
        let printed = self
            .setup
            .matchup
            .abilities(card)
            .iter()
            .find(|&&id| matches!(catalog[id].kind, AbilityKind::Effect));
        self.resolve(card, *printed.unwrap_or(&catalog.builtin.blank_event));
        self.after_play();
    }

    /// The counter step allows one thing; the main phase goes on.
    fn after_play(&mut self) {
        self.check_then(if self.game.step == Step::Counter { Step::AttackDamage } else { Step::Main });
    }

    pub(super) fn swap_slots(&mut self, seat: Seat, from: Slot, to: Slot) {
        for (card, slot) in [(self.game.board.at(seat, from), to), (self.game.board.at(seat, to), from)] {
            card.into_iter().for_each(|card| self.change_slot(card, slot));
        }
        self.game.moves_made += 1;
        self.check_then(Step::Main);
    }

    pub(super) fn activate_on_stage(&mut self, seat: Seat, slot: Slot, index: u8) {
        let card = self.game.board.at(seat, slot).expect("the slot of a legal ACT has a character");
        let held = self.game.acts(self.setup, card, false).nth(index.into()).expect("a legal ACT exists");
        self.activate(card, held.ability);
    }

    pub(super) fn activate(&mut self, card: Card, ability: AbilityId) {
        if let AbilityKind::Act { limit: Some(_), .. } = self.setup.catalog[ability].kind {
            let held = self
                .game
                .abilities(self.setup, card)
                .find(|&held| held.ability == ability && self.can_use(held));
            self.game.count_use(held.expect("a legal ACT can be used"));
        }
        self.resolve(card, ability);
        self.after_play();
    }

    pub(super) fn offer_climax(&mut self, seat: Seat) {
        self.open(seat, DecisionKind::Climax);
        self.allow(Action::Pass);
        let playable = self.playable(seat, self.setup.matchup.climaxes);
        self.for_each_in_hand(seat, playable, |table, hand_index, _| {
            table.allow(Action::ClimaxPlay { hand_index })
        });
        self.ask();
    }

    pub(super) fn play_climax(&mut self, card: Card) {
        self.send(card, Destination::Top(Zone::Climax));
        self.check_then(Step::Begin(Phase::Attack));
    }

    fn is_counter_event(&self, card: Card) -> bool {
        self.rules().allow_event
            && self.setup.matchup.counter_events.has(card)
            && self.playable(card.owner(), card.into()).any()
    }

    /// The question is put even when passing is all there is, so the order of actors gives nothing away.
    pub(super) fn offer_counter(&mut self, seat: Seat) {
        self.enter(AttackStep::Counter);
        self.open(seat, DecisionKind::Counter);
        self.allow(Action::Pass);
        let holders = self.setup.matchup.acts[1].any | self.game.derived.granted_acts;
        self.for_each_in_hand(
            seat,
            holders | self.setup.matchup.counter_events,
            |table, hand_index, card| {
                if table.is_counter_event(card) || !table.usable_acts(card, true).is_empty() {
                    table.allow(Action::CounterPlay { hand_index });
                }
            },
        );
        self.offer_unnamed_acts(seat, true);
        self.game.decision.legal.sort_unstable();
        self.ask();
    }

    pub(super) fn play_counter(&mut self, card: Card) {
        if self.is_counter_event(card) {
            self.play_event(card);
        } else {
            self.activate(card, self.usable_acts(card, true)[0].1);
        }
    }
}
