//! Flattens an ability's effects into operations.

use super::builtin::icon_effects;
use super::code::*;
use super::lower::{Lowered, Lowering};
use super::lower_queries::variable;
use super::purpose::Purpose;
use crate::program::*;
use strum::VariantArray;

/// The operations of one ability, as they are written.
pub(super) struct Script<'l, 'a> {
    pub lowering: &'l mut Lowering<'a>,
    text: &'l str,
    pub ops: Vec<Op>,
    loops: u8,
    /// What the ability's own costs are paid for.
    pub charge: Charge,
}

impl<'a> Lowering<'a> {
    pub(super) fn script<'l>(&'l mut self, text: &'l str, keywords: Keywords) -> Script<'l, 'a> {
        Script {
            lowering: self,
            text,
            ops: Vec::new(),
            loops: 0,
            charge: Charge { keywords, ..Charge::default() },
        }
    }
}

pub(super) fn optional_variable(into: Option<u8>, otherwise: u8) -> Lowered<u8> {
    into.map_or(Ok(otherwise), variable)
}

/// Whether the effect does nothing when the variable is empty.
fn only_affects(effect: &Effect, index: u8) -> bool {
    match effect {
        Effect::Move { cards, .. }
        | Effect::Reveal { cards }
        | Effect::Reposition { cards, .. }
        | Effect::SetState { cards, .. }
        | Effect::Modify { cards, .. } => *cards == Cards::Var { index },
        Effect::Exchange { first, second, .. } => [first, second].contains(&&Cards::Var { index }),
        Effect::Modal { modes, .. } => {
            modes.iter().flat_map(|mode| &mode.effects).all(|e| only_affects(e, index))
        }
        _ => false,
    }
}

/// The cards without which an optional effect does nothing, where that is plain. It spares an empty question.
fn needed_cards(effects: &[Effect]) -> Option<Cards> {
    match effects {
        [Effect::Take { who, zone, .. }] => Some(Cards::Zone { who: *who, zone: *zone }),
        [Effect::Move { cards, .. } | Effect::SetState { cards, .. }] => Some(cards.clone()),
        _ => None,
    }
}

impl Script<'_, '_> {
    pub fn body(&mut self, body: Body, zones: u16) -> Lowered<AbilityKind> {
        let kind = match body {
            Body::Cont { clauses } => self.lowering.cont(clauses, zones)?,
            Body::DeckLimit { .. } => self.lowering.cont(Vec::new(), zones)?,
            Body::Auto { mut triggers, mut during, limit, plays, effects } => {
                self.charge.kind = Some(CostKind::Auto);
                let channels = self.lowering.triggers(&mut triggers)?;
                self.lowering.optional_condition(&mut during)?;
                let question = plays.map(|limit| (self.reserve(), limit));
                self.effects(&effects)?;
                if let Some((question, limit)) = question {
                    self.ops[question] =
                        Op::Play { limit, purpose: Purpose::of(&effects, None), declined: self.here() };
                }
                AbilityKind::Auto { triggers, channels, during, limit }
            }
            Body::Act { counter, mut condition, limit, cost, effects } => {
                self.lowering.optional_condition(&mut condition)?;
                let price = self.payment(&cost, self.charge_for(CostKind::Act, Flag::MarkerPaysAct))?;
                let spends = price.needs.iter().any(|need| need.count > 0 && need.spends != Spends::Nothing);
                let takes_this_too = cost.iter().any(|part| {
                    matches!(part, Cost::MoveAll { cards: Cards::Zone { who: Who::You, zone }, to, .. }
                        if *zone == Zone::Stage && zones >> to.zone() as u16 & 1 == 0)
                });
                if !(spends || takes_this_too || counter || limit.is_some()) {
                    return Err("an ACT that spends nothing and has no limit could be used for ever".into());
                }
                self.effects(&effects)?;
                AbilityKind::Act { counter, condition, limit, price }
            }
            Body::Encore { cost } => {
                let price = self.payment(&cost, self.charge_for(CostKind::Auto, Flag::MarkerPaysEncore))?;
                let to = Place::Stage { slots: Slots::Of { cards: Cards::This }, state: State::Rest };
                self.ops.push(Op::Move { by: Who::You, cards: Cards::This, to, into: UNUSED });
                AbilityKind::Encore { price }
            }
            Body::OtherCost { cost } => {
                let price = self.offer_to_pay(&cost, &[])?;
                self.ops.push(Op::FinishPlaying);
                AbilityKind::OtherCost { price }
            }
            Body::Replace { mut condition, mut rule } => {
                self.lowering.optional_condition(&mut condition)?;
                let effects = self.lowering.replacement(&mut rule)?;
                self.effects(&effects)?;
                AbilityKind::Replace { condition, rule }
            }
            Body::Playable => {
                self.ops.push(Op::PlayCard { cards: Cards::This, free: false });
                AbilityKind::Playable
            }
            Body::Event { effects } => {
                self.effects(&effects)?;
                self.ops.push(Op::DiscardEvent);
                AbilityKind::Effect
            }
        };
        if self.ops.len() > usize::from(Address::MAX) {
            Err("an ability is too long".into())
        } else if (1..)
            .zip(&self.ops)
            .any(|(next, op)| matches!(op, Op::PlayCard { .. }) && !self.ends_at(next))
        {
            Err("an ability goes on after it has played a card".into())
        } else {
            Ok(kind)
        }
    }

    /// Whether nothing is done from the address on.
    fn ends_at(&self, address: usize) -> bool {
        match self.ops.get(address) {
            Some(&Op::Jump(target)) => usize::from(target) > address && self.ends_at(target.into()),
            other => other.is_none(),
        }
    }

    pub fn here(&self) -> Address {
        self.ops.len() as Address
    }

    /// Holds the place of an operation whose target is not known yet.
    pub fn reserve(&mut self) -> usize {
        self.ops.push(Op::Jump(0));
        self.ops.len() - 1
    }

    pub fn cards(&mut self, cards: &Cards) -> Lowered<Cards> {
        let mut cards = cards.clone();
        self.lowering.cards(&mut cards).map(|()| cards)
    }

    fn quantity(&mut self, quantity: &Quantity) -> Lowered<Quantity> {
        let mut quantity = quantity.clone();
        self.lowering.quantity(&mut quantity).map(|()| quantity)
    }

    fn place(&mut self, place: &Place) -> Lowered<Place> {
        let mut place = place.clone();
        self.lowering.place(&mut place).map(|()| place)
    }

    pub fn place_off_stage(&mut self, place: &Place) -> Lowered<Place> {
        match place {
            Place::Stage { .. } => Err("a `take` or a cost cannot put a card on the stage".into()),
            _ => self.place(place),
        }
    }

    fn effects(&mut self, effects: &[Effect]) -> Lowered {
        (0..effects.len()).try_for_each(|index| self.effect(&effects[index], &effects[index + 1..]))
    }

    fn effect(&mut self, effect: &Effect, later: &[Effect]) -> Lowered {
        let op = match effect {
            &Effect::Choose { by, ref cards, ref count, up_to, into, from_top } => {
                Op::Choose(Choose { up_to, from_top, ..self.choose(by, cards, count, into, later)? })
            }
            Effect::Search { zone, .. } | Effect::Shuffle { zone, .. }
                if !matches!(zone, Zone::Deck | Zone::Stock) =>
            {
                return Err("only a deck or a stock is searched or shuffled".into());
            }
            Effect::Search { by, who, zone, cards, count, into } => Op::Choose(Choose {
                up_to: true,
                search: Some((*who, *zone)),
                ..self.choose(*by, cards, count, *into, later)?
            }),
            &Effect::Random { who, into } => Op::Random(who, variable(into)?),
            &Effect::Look { by, who, ref count, up_to, reveal, into } => {
                Op::Look { by, who, count: self.quantity(count)?, up_to, reveal, into: variable(into)? }
            }
            Effect::Reveal { cards } => Op::Show { cards: self.cards(cards)?, to_both: true },
            Effect::Peek { cards } => Op::Show { cards: self.cards(cards)?, to_both: false },
            Effect::Face { cards, up } => Op::Face(self.cards(cards)?, *up),
            Effect::Defend { cards } => Op::Defend(self.cards(cards)?),
            Effect::Impose { clauses, until } => {
                let is_flag = |change: &Change| matches!(change, Change::Flag { .. });
                if *until == Until::EndOfAttack
                    || !clauses.iter().flat_map(|clause| &clause.changes).all(is_flag)
                {
                    return Err("only flags are imposed, and until the end of a turn".into());
                }
                Op::Impose(self.inner(Body::Cont { clauses: clauses.clone() }, Zone::VARIANTS)?, *until)
            }
            Effect::Bind { cards, into } => Op::Bind { cards: self.cards(cards)?, into: variable(*into)? },
            Effect::Move { by, cards, to, into } => Op::Move {
                by: *by,
                cards: self.cards(cards)?,
                to: self.place(to)?,
                into: optional_variable(*into, UNUSED)?,
            },
            &Effect::Take { by, who, zone, bottom, ref count, up_to, ref to, into } => {
                let (count, to, into) =
                    (self.quantity(count)?, self.place_off_stage(to)?, optional_variable(into, UNUSED)?);
                Op::Take(Take { by, who, zone, bottom, count, up_to, to, into })
            }
            Effect::Exchange { first, second, state } => {
                Op::Exchange(self.cards(first)?, self.cards(second)?, *state)
            }
            Effect::Reposition { cards, slots } => {
                let mut slots = slots.clone();
                self.lowering.slots(&mut slots)?;
                Op::Reposition { cards: self.cards(cards)?, slots, optional: false }
            }
            Effect::Shuffle { who, zone } => Op::Shuffle(*who, *zone),
            Effect::SetState { cards, state } => Op::SetState(self.cards(cards)?, *state),
            Effect::Modify { cards, changes, until } => {
                let changes = changes
                    .iter()
                    .map(|change| self.lowering.change(change.clone()))
                    .collect::<Lowered<_>>()?;
                Op::Modify { cards: self.cards(cards)?, changes, until: *until }
            }
            &Effect::LoseTrait { ref of, up_to, ref cards, until } => {
                self.lowering.features.labels = true;
                Op::LoseTrait { of: self.cards(of)?, up_to, cards: self.cards(cards)?, until }
            }
            Effect::Damage { who, amount, sticks } => {
                let mut sticks = sticks.clone();
                sticks.iter_mut().try_for_each(|filter| self.lowering.filter(filter))?;
                self.lowering.features.replacements |= sticks.is_some();
                Op::Damage(*who, self.quantity(amount)?, sticks)
            }
            Effect::Play { cards } => Op::PlayCard { cards: self.cards(cards)?, free: true },
            &Effect::Extra { what } => {
                self.lowering.features.extra_turns |= what == Extra::Turn;
                let code = self.lowering.blank(self.text, AbilityKind::Extra(what));
                Op::Extra(self.lowering.keep(code)?, what)
            }
            Effect::Proceed { to } => Op::Proceed(*to),
            Effect::Win => Op::Win,
            Effect::Delay { trigger, cards, this_turn, number, effects } => {
                let triggers = trigger.as_deref().cloned().into_iter().collect();
                let body =
                    Body::Auto { triggers, during: None, limit: None, plays: None, effects: effects.clone() };
                let cards = cards.as_ref().map(|cards| self.cards(cards)).transpose()?;
                let number = number.as_ref().map(|number| self.quantity(number)).transpose()?;
                Op::Delay { ability: self.inner(body, &[])?, cards, this_turn: *this_turn, number }
            }
            Effect::Perform { icon: icon @ (Icon::Soul | Icon::Shot | Icon::Treasure) } => {
                return Err(format!("the {icon:?} icon works only in a trigger check"));
            }
            Effect::Perform { icon } => return self.effects(&icon_effects(*icon)),
            Effect::If { condition, then, otherwise } => return self.branch(condition, then, otherwise),
            Effect::May { by, effects } => return self.may(*by, effects),
            Effect::Pay { cost } => return self.offer_to_pay(cost, later).map(drop),
            Effect::Repeat { times, effects } => return self.repeat(times, effects),
            Effect::Modal { by, modes } => return self.modal(*by, modes),
            Effect::InTurn { yours, theirs } => {
                let [first, second] = [[&yours[..], theirs].concat(), [&theirs[..], yours].concat()];
                return self.branch(&Condition::Turn { who: Who::You }, &first, &second);
            }
            Effect::Note { value } => Op::Note(self.quantity(value)?),
        };
        self.ops.push(op);
        Ok(())
    }

    /// An ability that this one sets up.
    fn inner(&mut self, body: Body, zones: &[Zone]) -> Lowered<AbilityId> {
        self.lowering.ability(Ability {
            text: self.text.into(),
            keywords: Vec::new(),
            zones: zones.to_vec(),
            body,
        })
    }

    pub fn choose(
        &mut self,
        by: Who,
        cards: &Cards,
        count: &Quantity,
        into: u8,
        later: &[Effect],
    ) -> Lowered<Choose> {
        Ok(Choose {
            by,
            cards: self.cards(cards)?,
            count: self.quantity(count)?,
            up_to: false,
            into: variable(into)?,
            from_top: false,
            search: None,
            declined: None,
            price: Price::default(),
            purpose: Purpose::of(later, Some(into)),
        })
    }

    fn branch(&mut self, condition: &Condition, then: &[Effect], otherwise: &[Effect]) -> Lowered {
        let mut condition = condition.clone();
        self.lowering.condition(&mut condition)?;
        let test = self.reserve();
        self.effects(then)?;
        let skip = (!otherwise.is_empty()).then(|| self.reserve());
        self.ops[test] = Op::JumpUnless(condition, self.here());
        self.effects(otherwise)?;
        if let Some(skip) = skip {
            self.ops[skip] = Op::Jump(self.here());
        }
        Ok(())
    }

    /// "You may choose..., and move it" is one decision, not two, and so is "you may move this card".
    fn may(&mut self, by: Who, effects: &[Effect]) -> Lowered {
        let question = self.reserve();
        self.ops[question] = match effects {
            [Effect::Choose { by: chooser, cards, count, up_to, into, from_top }, later @ ..]
                if *chooser == by && later.iter().all(|effect| only_affects(effect, *into)) =>
            {
                let choose = self.choose(by, cards, count, *into, later)?;
                self.effects(later)?;
                Op::Choose(Choose {
                    up_to: *up_to,
                    from_top: *from_top,
                    declined: Some(self.here()),
                    ..choose
                })
            }
            [reposition @ Effect::Reposition { .. }] if by == Who::You => {
                self.effect(reposition, &[])?;
                let Some(Op::Reposition { cards, slots, .. }) = self.ops.pop() else {
                    unreachable!("just lowered")
                };
                Op::Reposition { cards, slots, optional: true }
            }
            _ => {
                let needs = needed_cards(effects).map(|cards| self.cards(&cards)).transpose()?;
                self.effects(effects)?;
                Op::May { by, needs, purpose: Purpose::of(effects, None), declined: self.here() }
            }
        };
        Ok(())
    }

    fn repeat(&mut self, times: &Quantity, effects: &[Effect]) -> Lowered {
        let (depth, times) = (self.loops, self.quantity(times)?);
        if usize::from(depth) == LOOP_DEPTH {
            return Err(format!("repeats nest more than {LOOP_DEPTH} deep"));
        }
        self.ops.push(Op::StartLoop { depth, times });
        let head = self.reserve();
        self.loops += 1;
        self.effects(effects)?;
        self.loops -= 1;
        self.ops.push(Op::Jump(head as Address));
        self.ops[head] = Op::LoopOrExit { depth, exit: self.here() };
        Ok(())
    }

    fn modal(&mut self, by: Who, modes: &[Mode]) -> Lowered {
        if modes.is_empty() {
            return Err("a modal effect has no mode".into());
        }
        let question = self.reserve();
        let (mut codes, mut exits) = (Vec::new(), Vec::new());
        for Mode { text, effects } in modes {
            codes.push(ModeCode {
                text: text.clone(),
                purpose: Purpose::of(effects, None),
                start: self.here(),
            });
            self.effects(effects)?;
            exits.push(self.reserve());
        }
        for exit in exits {
            self.ops[exit] = Op::Jump(self.here());
        }
        self.ops[question] = Op::Modal(by, codes);
        Ok(())
    }
}
