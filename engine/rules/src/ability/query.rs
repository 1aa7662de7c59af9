//! Evaluates a program's sets, filters, quantities and conditions.

use crate::catalog::code::{BATTLE_OPPONENT, OTHER, SUBJECT, THIS};
use crate::ids::{Card, CardSet, Seat, SideSet, Slot, SlotSet};
use crate::program::{
    Cards, Color, Condition, Filter, Icon, Phase, Quantity, Selection, Slots, Stat, Who, Zone,
};
use crate::state::Game;
use crate::state::frame::Frame;
use crate::{Setup, Table};
use std::hint::select_unpredictable;
use strum::VariantArray;

/// The game as one card's ability reads it.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub game: &'a Game,
    pub setup: Setup<'a>,
    pub this: Card,
    /// For an ability that is resolving.
    pub frame: Option<&'a Frame>,
    pub target: Option<Card>,
}

impl Table<'_> {
    pub(crate) fn query_for(&self, this: Card) -> Query<'_> {
        Query { game: self.game, setup: self.setup, this, frame: None, target: None }
    }

    /// For the ability that is resolving.
    pub(crate) fn query(&self) -> Query<'_> {
        Query { frame: Some(&self.game.frame), ..self.query_for(self.game.frame.source) }
    }
}

impl Query<'_> {
    pub fn seat(&self, who: Who) -> Seat {
        self.this.owner().other_if(who == Who::Opponent)
    }

    /// The set, for reading.
    #[inline(always)]
    pub fn cards(&self, cards: &Cards) -> CardSet {
        self.select(cards, false)
    }

    /// The set, for acting on: without stored cards that have become new objects.
    pub fn live(&self, cards: &Cards) -> CardSet {
        self.select(cards, true)
    }

    #[inline(always)]
    fn variable(&self, index: u8, live: bool) -> CardSet {
        match self.frame.map(|frame| frame.variable(index)) {
            Some(binding) if live => binding.live,
            Some(binding) => binding.cards,
            None if index == THIS => self.this.into(),
            None => CardSet::EMPTY,
        }
    }

    #[inline(always)]
    fn on_stage(&self, cards: &Cards) -> CardSet {
        (if matches!(cards, Cards::This) { self.variable(THIS, true) } else { self.live(cards) })
            & self.game.board.all_in(Zone::Stage)
    }

    /// The characters on the same side as one of `of`, in the slots that go with that one's.
    fn beside(&self, of: &Cards, slots: impl Fn(Slot) -> SlotSet) -> CardSet {
        let board = &self.game.board;
        let near =
            |card: Card| CardSet::of(card.owner(), board.in_slots(card.owner(), slots(board.slot(card))));
        self.on_stage(of).into_iter().map(near).collect()
    }

    /// The commonest sets are found without a call. Calls get a copy of the query, which can then stay in registers.
    #[inline(always)]
    fn select(&self, cards: &Cards, live: bool) -> CardSet {
        let board = &self.game.board;
        match *cards {
            Cards::This => self.variable(THIS, live),
            Cards::Var { index } => self.variable(index, live),
            Cards::Zone { who, zone } => board.cards_in(self.seat(who), zone),
            Cards::Selected(selection) => CardSet::of(self.seat(selection.who), self.selected(selection)),
            _ => { *self }.select_other(cards, live),
        }
    }

    #[inline(always)]
    fn selected(&self, Selection { who, zone, test, fails, others, slots }: Selection) -> SideSet {
        let (board, seat) = (&self.game.board, self.seat(who));
        let cards = if slots == SlotSet::ALL { board.side(seat, zone) } else { board.in_slots(seat, slots) };
        let passing = if self.game.derived.labelled.any() {
            { *self }.passing_with_labels(test, CardSet::of(seat, cards))[seat]
        } else {
            (cards & self.setup.matchup.answers[usize::from(test)][seat]) - board.face_down[seat]
        };
        let this = self.frame.map_or(self.this.into(), |frame| frame.variable(THIS).live[self.this.owner()]);
        select_unpredictable(fails, cards - passing, passing) - this.only_if(others & (who == Who::You))
    }

    #[inline(always)]
    fn printed(&self, test: u16, cards: CardSet) -> CardSet {
        if self.game.derived.labelled.any() {
            return self.passing_with_labels(test, cards);
        }
        (cards & self.setup.matchup.answers[usize::from(test)]) - self.game.board.face_down
    }

    #[cold]
    #[inline(never)]
    fn passing_with_labels(&self, test: u16, cards: CardSet) -> CardSet {
        let cards = cards - self.game.board.face_down;
        let (catalog, labelled) = (self.setup.catalog, cards & self.game.derived.labelled);
        ((cards - labelled) & self.setup.matchup.answers[usize::from(test)])
            | labelled
                .filter(|card| catalog.passes(&self.setup.code(card).printed, test, self.game.labels(card)))
    }

    /// Each of the set's cards once more for each time that it was taken again. A refresh can bring a card back to the
    /// deck while the deck is being milled, and it is a new card each time (3.1.4).
    pub fn repeats(&self, cards: &Cards) -> impl Iterator<Item = Card> {
        fn draws_on(cards: &Cards, variable: u8) -> bool {
            match cards {
                Cards::Var { index } => *index == variable,
                Cards::Where { cards, .. } => draws_on(cards, variable),
                Cards::Union { of } => of.iter().any(|part| draws_on(part, variable)),
                _ => false,
            }
        }
        let all = self.frame.map_or(&[][..], |frame| &frame.repeats).iter();
        all.filter(|&&(variable, card)| draws_on(cards, variable) && self.cards(cards).has(card))
            .map(|&(_, card)| card)
    }

    /// The set's cards for counting, with its repeats.
    fn counted(&self, cards: &Cards) -> impl Iterator<Item = Card> {
        self.cards(cards).into_iter().chain(self.repeats(cards))
    }

    fn face_up(&self, cards: &Cards) -> CardSet {
        self.cards(cards) - self.game.board.face_down
    }

    /// Those of the cards that show a name.
    fn named(&self, cards: CardSet) -> CardSet {
        cards - self.game.board.face_down - CardSet::by_seat(|seat| self.game.gains[seat].nameless)
    }

    /// Whether `other`'s printed name is one of the card's names.
    fn bears_name_of(&self, card: Card, other: Card) -> bool {
        let matchup = self.setup.matchup;
        matchup.names[card] == matchup.names[other]
            || self.game.labels(card).any(|label| {
                matches!(self.setup.catalog.label(label), Filter::Name { .. })
                    && matchup.answers[usize::from(label.test)].has(other)
            })
    }

    fn has_color(&self, cards: CardSet, color: Color) -> bool {
        let mut labels =
            (cards & self.game.derived.labelled).into_iter().flat_map(|card| self.game.labels(card));
        (cards & self.setup.matchup.colors[color as usize]).any()
            || labels.any(|label| *self.setup.catalog.label(label) == Filter::Color { color })
    }

    /// The card's trigger icons, printed and gained.
    pub fn icons(&self, card: Card) -> impl Iterator<Item = Icon> {
        let gained = self.game.gains[card.owner()].icons.iter().filter(move |gain| gain.cards().has(card));
        self.setup.code(card).printed.triggers.iter().copied().chain(gained.map(|gain| gain.icon()))
    }

    fn select_other(&self, cards: &Cards, live: bool) -> CardSet {
        let (board, attack) = (&self.game.board, self.game.attack.as_ref());
        let how_many = |count| self.quantity(count).max(0) as usize;
        match cards {
            Cards::This | Cards::Var { .. } | Cards::Zone { .. } | Cards::Selected(_) => {
                unreachable!("`select` finds these")
            }
            Cards::Subject => self.variable(SUBJECT, live),
            Cards::Other => self.variable(OTHER, live),
            Cards::Target => self.target.into(),
            Cards::BattleOpponent if self.frame.is_some_and(|frame| frame.is_triggered) => {
                self.variable(BATTLE_OPPONENT, live)
            }
            Cards::BattleOpponent => self.game.battle_opponent(self.this).into(),
            Cards::Attacker => attack.and_then(|attack| attack.attacker).into(),
            Cards::Defender => attack.and_then(|attack| attack.defender).into(),
            Cards::InBattle => {
                let pair = attack.and_then(|attack| attack.attacker.zip(attack.defender));
                pair.into_iter().flat_map(<[Card; 2]>::from).collect()
            }
            Cards::Facing { of } => self.on_stage(of).into_iter().map(|card| board.facing(card)).collect(),
            Cards::InFront { of } => self.beside(of, Slot::in_front),
            Cards::Behind { of } => self.beside(of, Slot::behind),
            Cards::Markers { of } => self.game.markers(self.on_stage(of)),
            Cards::Top { who, zone, count } => {
                board.pile(self.seat(*who), *zone).iter().rev().take(how_many(count)).copied().collect()
            }
            Cards::Bottom { who, zone, count } => {
                board.pile(self.seat(*who), *zone).iter().take(how_many(count)).copied().collect()
            }
            Cards::Where { cards, filter } => {
                let all = self.select(cards, live);
                if all.is_empty() {
                    return all;
                }
                let may_hold_lost = !live && self.frame.is_some_and(|frame| frame.any_lost);
                self.sift(filter, all, if may_hold_lost { all - self.live(cards) } else { CardSet::EMPTY })
            }
            Cards::Union { of } => of.iter().map(|cards| self.select(cards, live)).collect(),
            Cards::OfIcon { icon, usual } => {
                let usual = self.select(usual, live);
                if self.setup.matchup.features.replacements { self.icon_targets(*icon, usual) } else { usual }
            }
        }
    }

    #[inline(always)]
    pub fn passes(&self, filter: &Filter, card: Card) -> bool {
        match filter {
            Filter::This if self.frame.is_none() => card == self.this,
            _ => self.sift(filter, card.into(), CardSet::EMPTY).any(),
        }
    }

    /// Those of `cards` that pass. The `lost` ones are remembered cards, which are nowhere now.
    fn sift(&self, filter: &Filter, cards: CardSet, lost: CardSet) -> CardSet {
        let (game, matchup) = (self.game, self.setup.matchup);
        let in_zone = |zone| (cards - lost) & game.board.all_in(zone);
        match filter {
            Filter::Printed(test) => self.printed(*test, cards),
            Filter::All { of } => of.iter().fold(cards, |cards, filter| self.sift(filter, cards, lost)),
            Filter::Any { of } => of.iter().map(|filter| self.sift(filter, cards, lost)).collect(),
            Filter::Not { filter } => cards - self.sift(filter, cards, lost),
            Filter::Icon { icon } => {
                let gained = CardSet::by_seat(|seat| {
                    let gains = game.gains[seat].icons.iter().filter(|gain| gain.icon() == *icon);
                    gains.fold(SideSet::EMPTY, |cards, gain| cards | gain.cards())
                });
                (cards & (matchup.icons[*icon as usize] | gained)) - game.board.face_down
            }
            &Filter::Icons { icon, count } => (cards - game.board.face_down)
                .filter(|card| self.icons(card).filter(|&other| other == icon).count() >= count.into()),
            Filter::AnyTrait => cards.filter(|card| self.traits(card).next().is_some()),
            Filter::SharesTrait { cards: others } => {
                let names = self.cards(others).into_iter().flat_map(|other| self.traits(other));
                names.map(|name| cards.filter(|card| self.traits(card).any(|own| own == name))).collect()
            }
            Filter::SharesColor { cards: others } => {
                let colors =
                    Color::VARIANTS.iter().filter(|&&color| self.has_color(self.face_up(others), color));
                let cards = cards - game.board.face_down;
                colors.map(|&color| cards.filter(|card| self.has_color(card.into(), color))).collect()
            }
            Filter::Stat { .. } if cards.is_empty() => cards,
            Filter::Stat { stat, is, value } => {
                let value = self.quantity(value);
                cards.filter(|card| is.holds(self.stat(card, *stat), value))
            }
            Filter::State { state } => (cards - lost) & game.board.in_state(*state),
            Filter::Slot { slots } => {
                in_zone(Zone::Stage).filter(|card| slots.contains(&game.board.slot(card).0))
            }
            Filter::InZone { zone } => in_zone(*zone),
            Filter::Master { who } => cards & self.seat(*who).cards(),
            Filter::This => cards & (self.variable(THIS, true) | (lost & self.this.into())),
            Filter::Among { cards: among } => cards & self.cards(among),
            Filter::FromHandThisTurn => in_zone(Zone::Stage) & game.board.from_hand_this_turn,
            Filter::Keyword { keyword } => (cards - game.board.face_down).filter(|card| {
                game.abilities(self.setup, card)
                    .any(|held| self.setup.catalog[held.ability].keywords.has(*keyword))
            }),
            Filter::CharacterEncore => (cards - game.board.face_down).filter(|card| {
                game.abilities(self.setup, card)
                    .any(|held| self.setup.catalog[held.ability].is_character_encore)
            }),
            Filter::Namesake { cards: others } => {
                let others = self.named(self.cards(others));
                self.named(cards).filter(|card| {
                    others
                        .into_iter()
                        .any(|other| self.bears_name_of(card, other) || self.bears_name_of(other, card))
                })
            }
            Filter::AnyName => self.named(cards),
            Filter::PlayedEventName => {
                let events = game.played & matchup.events;
                self.named(cards)
                    .filter(|card| events.into_iter().any(|event| self.bears_name_of(card, event)))
            }
            Filter::Marked => in_zone(Zone::Stage).filter(|card| game.markers(card.into()).any()),
            Filter::Lacks(flag) => cards.filter(|card| !game.has_flag(card, *flag)),
            Filter::FaceUp => cards - game.board.face_down,
            Filter::Kind { .. }
            | Filter::Color { .. }
            | Filter::Trait { .. }
            | Filter::Name { .. }
            | Filter::NameHas { .. } => {
                unreachable!("lowering answers these in advance")
            }
        }
    }

    /// A card that has left the stage is read as it last was there (8.11).
    fn stat(&self, card: Card, stat: Stat) -> i32 {
        let game = self.game;
        let has_left =
            self.frame.is_some_and(|frame| frame.staged.has(card)) && game.board.zone(card) != Zone::Stage;
        match has_left.then(|| game.tables.departed().iter().find(|other| other.card == card)).flatten() {
            Some(last) => last.delta().applied_to(&self.setup.matchup.faces[card], stat),
            None if game.board.face_down.has(card) => 0,
            None => game.stat(self.setup, card, stat),
        }
    }

    #[inline(always)]
    pub fn quantity(&self, quantity: &Quantity) -> i32 {
        match *quantity {
            Quantity::Number { value } => value,
            Quantity::PerCard { each, cards } => each.saturating_mul(self.selected(cards).len() as i32),
            _ => { *self }.compute(quantity),
        }
    }

    fn compute(&self, quantity: &Quantity) -> i32 {
        match quantity {
            Quantity::Number { .. } | Quantity::PerCard { .. } => unreachable!("`quantity` finds these"),
            Quantity::Count { cards } => (self.cards(cards).len() + self.repeats(cards).count()) as i32,
            Quantity::Total { stat, cards } => {
                self.counted(cards).fold(0, |sum, card| sum.saturating_add(self.stat(card, *stat)))
            }
            Quantity::Highest { stat, cards } => {
                self.counted(cards).map(|card| self.stat(card, *stat)).max().unwrap_or(0)
            }
            Quantity::Lowest { stat, cards } => {
                self.counted(cards).map(|card| self.stat(card, *stat)).min().unwrap_or(0)
            }
            Quantity::Traits { cards } => self.traits_among(self.cards(cards)).len() as i32,
            Quantity::Attacks => self.game.attacks_made.into(),
            Quantity::Turn => self.game.turn as i32,
            Quantity::Colors { cards } => {
                let cards = self.face_up(cards);
                Color::VARIANTS.iter().filter(|&&color| self.has_color(cards, color)).count() as i32
            }
            Quantity::Names { cards } => {
                let names =
                    self.named(self.cards(cards)).into_iter().map(|card| self.setup.matchup.names[card]);
                names.collect::<CardSet>().len() as i32
            }
            Quantity::Icons { cards, icon } => {
                let face_up = self.counted(cards).filter(|&card| !self.game.board.face_down.has(card));
                let icons = face_up.flat_map(|card| self.icons(card));
                icons.filter(|&other| icon.is_none_or(|icon| icon == other)).count() as i32
            }
            Quantity::Noted => self.frame.map_or(0, |frame| frame.noted),
            Quantity::Damage => self.frame.map_or(0, |frame| frame.damage.into()),
            Quantity::Sum { of } => of.iter().fold(0, |sum, part| sum.saturating_add(self.quantity(part))),
            Quantity::Product { of } => {
                of.iter().fold(1, |product, part| product.saturating_mul(self.quantity(part)))
            }
            Quantity::If { condition, then, otherwise } => {
                self.quantity(if self.holds(condition) { then } else { otherwise })
            }
        }
    }

    pub fn holds_if_any(&self, condition: &Option<Condition>) -> bool {
        condition.as_ref().is_none_or(|condition| self.holds(condition))
    }

    #[inline(always)]
    pub fn holds(&self, condition: &Condition) -> bool {
        match *condition {
            Condition::Tally { cards, counts } => counts >> self.selected(cards).len() & 1 != 0,
            _ => { *self }.test(condition),
        }
    }

    fn test(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Tally { .. } => unreachable!("`holds` tests this"),
            Condition::All { of } => of.iter().all(|part| self.holds(part)),
            Condition::Any { of } => of.iter().any(|part| self.holds(part)),
            Condition::Not { condition } => !self.holds(condition),
            Condition::Exists { cards } => self.cards(cards).any(),
            Condition::Compare { left, is, right } => is.holds(self.quantity(left), self.quantity(right)),
            Condition::Turn { who } => self.game.turn_player == self.seat(*who),
            Condition::Phase { phase } => {
                self.game.phase == *phase || (self.game.phase, *phase) == (Phase::Encore, Phase::Attack)
            }
            Condition::Done => self.frame.is_some_and(|frame| frame.done),
            Condition::Canceled => self.frame.is_some_and(|frame| frame.canceled),
            Condition::Played { filter } => {
                let Filter::Printed(test) = *filter else { unreachable!("lowering answers it in advance") };
                (self.game.played & self.setup.matchup.answers[usize::from(test)])[self.this.owner()].any()
            }
        }
    }

    /// Which of `owner`'s slots are meant.
    pub fn slots(&self, slots: &Slots, owner: Seat) -> [bool; 5] {
        let (board, mut meant) = (&self.game.board, [false; 5]);
        let mut add = |slot: Slot| meant[slot.index()] = true;
        match slots {
            Slots::Among { slots, open } => {
                let is_taken = |slot| *open & board.at(owner, slot).is_some();
                let among = SlotSet::of(slots);
                return Slot::ALL.map(|slot| among.has(slot) & !is_taken(slot));
            }
            Slots::Of { cards } => self.cards(cards).into_iter().for_each(|card| add(board.slot(card))),
            Slots::Facing { cards } => {
                self.on_stage(cards).into_iter().filter_map(|card| board.slot(card).facing()).for_each(add)
            }
        }
        meant
    }
}
