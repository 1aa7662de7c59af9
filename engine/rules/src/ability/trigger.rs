//! Bringing an event to the AUTOs that listen for it (8.7).

use crate::catalog::AbilityId;
use crate::catalog::code::{AbilityKind, channel, listener_set};
use crate::ids::{Card, CardSet, Seat};
use crate::list::List;
use crate::play::Table;
use crate::program::{Agency, AttackType, Filter, Happening, Phase, State, Trigger, Zone};
use crate::state::Game;
use crate::state::effects::{Held, Hold, Remembered, Use, Waiting};

/// Something that happened, with its cause. [`Happening`] says what each field means for each kind.
pub(crate) struct Occurrence {
    pub happening: Happening,
    pub seat: Seat,
    pub subject: Option<Card>,
    pub other: Option<Card>,
    pub phase: Option<Phase>,
    pub from: Option<Zone>,
    pub to: Option<Zone>,
    pub attack: Option<AttackType>,
    pub canceled: Option<bool>,
    /// The state before and after.
    pub states: Option<(State, State)>,
    pub damage: u8,
    pub ability: Option<AbilityId>,
    /// The cards that are about to leave the stage in this event.
    pub leaving: CardSet,
}

impl Occurrence {
    pub fn new(happening: Happening, seat: Seat) -> Occurrence {
        Occurrence {
            happening,
            seat,
            subject: None,
            other: None,
            phase: None,
            from: None,
            to: None,
            attack: None,
            canceled: None,
            states: None,
            damage: 0,
            ability: None,
            leaving: CardSet::EMPTY,
        }
    }

    pub fn about(happening: Happening, subject: Card) -> Occurrence {
        Occurrence { subject: Some(subject), ..Occurrence::new(happening, subject.owner()) }
    }
}

impl Game {
    pub(crate) fn within_limit(&self, held: Held, limit: Option<u8>) -> bool {
        limit.is_none_or(|limit| {
            self.tables.uses().iter().find(|used| used.held == held).map_or(0, |used| used.times) < limit
        })
    }

    pub(crate) fn count_use(&mut self, held: Held) {
        self.remembered |= CardSet::from(held.card) | held.giver.into();
        match self.tables.uses_mut().iter_mut().find(|used| used.held == held) {
            Some(used) => used.times += 1,
            None => {
                let fitted = self.tables.uses_mut().try_push(Use { held, times: 1 });
                self.require_room(fitted);
            }
        }
    }

    #[inline(always)]
    fn remember(&mut self, card: Option<Card>, leaving: CardSet) -> Remembered {
        let Some(card) = card else { return Remembered::default() };
        self.remembered.insert(card);
        let hold = if leaving.has(card) { Hold::Leaving } else { Hold::Live };
        Remembered { card, hold, was_on_stage: self.board.zone(card) == Zone::Stage }
    }

    /// The card's ability, as it waits after the occurrence.
    #[inline(always)]
    pub(crate) fn waiting_for(
        &mut self,
        card: Card,
        ability: AbilityId,
        occurrence: Option<&Occurrence>,
    ) -> Waiting {
        let (subject, other, leaving) =
            occurrence.map_or(Default::default(), |o| (o.subject, o.other, o.leaving));
        let opponent = self.battle_opponent(card);
        let mut remember = |card| self.remember(card, leaving);
        Waiting {
            ability,
            cards: [remember(Some(card)), remember(subject), remember(other), remember(opponent)],
            captured: List::default(),
            damage: occurrence.map_or(0, |o| o.damage),
        }
    }
}

impl Table<'_> {
    /// Whether any card of the game could hear of it. Most happenings are rarely listened for.
    #[inline(always)]
    pub(crate) fn may_hear(&self, happening: Happening) -> bool {
        self.setup.matchup.features.channels >> channel(happening, None) & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn raise(&mut self, occurrence: &Occurrence) {
        let channel = channel(occurrence.happening, occurrence.phase);
        if self.setup.matchup.features.channels >> channel & 1 == 0 {
            return;
        }
        self.settle();
        let (board, listeners) =
            (&self.game.board, &self.setup.matchup.listeners[listener_set(channel)][occurrence.seat]);
        let field = board.all_in(Zone::Stage) | board.all_in(Zone::Climax);
        let is_heard = listeners.subjects.has(occurrence.subject.unwrap_or(Card::NONE));
        let others = (listeners.on_field & field) | listeners.elsewhere;
        let cards = (listeners.for_self & occurrence.subject.into())
            | CardSet::by_seat(|seat| others[seat].only_if(is_heard));
        let [first, second] = self.game.derived.granted_channels;
        if cards.any() | ((first | second) >> channel & 1 != 0) | !self.game.tables.delayed().is_empty() {
            self.notify(occurrence, cards - board.face_down);
        }
    }

    #[inline(never)]
    fn notify(&mut self, occurrence: &Occurrence, cards: CardSet) {
        let (catalog, channel) = (self.setup.catalog, channel(occurrence.happening, occurrence.phase));
        let is_tuned = |ability: AbilityId| matches!(catalog[ability].kind, AbilityKind::Auto { channels, .. } if channels >> channel & 1 != 0);
        for card in cards {
            for &ability in self.setup.matchup.abilities(card).iter().filter(|&&ability| is_tuned(ability)) {
                self.listen(Held::printed(card, ability), occurrence);
            }
        }
        let granted = self.game.derived.granted_channels;
        for seat in Seat::BOTH.into_iter().filter(|&seat| granted[seat] >> channel & 1 != 0) {
            for index in 0..self.game.gains[seat].abilities.len() {
                let held = self.game.gains[seat].abilities[index];
                if is_tuned(held.ability) {
                    self.listen(held, occurrence);
                }
            }
        }
        if !self.game.tables.delayed().is_empty() {
            self.raise_delayed(occurrence);
        }
    }

    fn listen(&mut self, held: Held, occurrence: &Occurrence) {
        let code = &self.setup.catalog[held.ability];
        let AbilityKind::Auto { triggers, during, limit, .. } = &code.kind else { return };
        let is_working = |trigger: &Trigger| {
            matches!(trigger.subject, Some(Filter::This)) || code.works_in(self.game.board.zone(held.card))
        };
        if triggers.iter().any(|trigger| is_working(trigger) && self.fires(trigger, held.card, occurrence))
            && self.query_for(held.card).holds_if_any(during)
            && self.game.within_limit(held, *limit)
        {
            if limit.is_some() {
                self.game.count_use(held);
            }
            let waiting = self.game.waiting_for(held.card, held.ability, Some(occurrence));
            self.wait(waiting);
        }
    }

    #[inline(always)]
    fn fires(&self, trigger: &Trigger, listener: Card, occurrence: &Occurrence) -> bool {
        fn agree<T: PartialEq>(wanted: Option<T>, actual: Option<T>) -> bool {
            wanted.is_none() || wanted == actual
        }
        let query = self.query_for(listener);
        let passes = |filter: &Option<Filter>, card: Option<Card>| {
            filter.as_ref().is_none_or(|filter| card.is_some_and(|card| query.passes(filter, card)))
        };
        let has_keyword =
            |keyword| occurrence.ability.is_some_and(|id| self.setup.catalog[id].keywords.has(keyword));
        trigger.event == occurrence.happening
            && trigger.whose.is_none_or(|who| query.seat(who) == occurrence.seat)
            && agree(trigger.phase, occurrence.phase)
            && agree(trigger.from_zone, occurrence.from)
            && agree(trigger.to_zone, occurrence.to)
            && agree(trigger.attack, occurrence.attack)
            && agree(trigger.canceled, occurrence.canceled)
            && agree(trigger.from_state, occurrence.states.map(|states| states.0))
            && agree(trigger.to_state, occurrence.states.map(|states| states.1))
            && trigger.keyword.is_none_or(has_keyword)
            && trigger.by.is_none_or(|by| {
                occurrence.ability.map_or(Some(Agency::Play), |id| self.setup.catalog[id].agency())
                    == Some(by)
            })
            && passes(&trigger.subject, occurrence.subject)
            && passes(&trigger.other, occurrence.other)
            && passes(&trigger.host, occurrence.subject.map(|card| self.game.host(card)))
    }

    pub(crate) fn raise_delayed(&mut self, occurrence: &Occurrence) {
        let mut index = 0;
        while let Some(delayed) = self.game.tables.delayed().get(index) {
            let Waiting { ability, cards: [this, ..], captured, damage } = delayed.waiting;
            let AbilityKind::Auto { triggers, .. } = &self.setup.catalog[ability].kind else {
                index += 1;
                continue;
            };
            // Once the card has become a new object, nothing happens to "this card" any more.
            let can_fire = |trigger: &Trigger| {
                this.hold == Hold::Live || ![&trigger.subject, &trigger.other].contains(&&Some(Filter::This))
            };
            if !triggers.iter().any(|trigger| self.fires(trigger, this.card, occurrence) && can_fire(trigger))
            {
                index += 1;
                continue;
            }
            self.game.tables.delayed_mut().remove(index);
            let mut waiting =
                Waiting { captured, ..self.game.waiting_for(this.card, ability, Some(occurrence)) };
            if damage > 0 {
                waiting.damage = damage;
            }
            if this.hold != Hold::Live {
                waiting.cards[0] = this;
            }
            self.wait(waiting);
        }
    }

    #[inline(always)]
    pub(crate) fn wait(&mut self, waiting: Waiting) {
        let fitted = self.game.tables.waiting_mut().try_push(waiting);
        self.game.require_room(fitted);
    }
}
