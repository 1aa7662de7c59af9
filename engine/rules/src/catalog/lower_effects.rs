//! Flattens an ability's costs and effects into operations.

use super::builtin::icon_effects;
use super::code::*;
use super::lower::{Lowered, Lowering, Read, variable};
use super::purpose::Purpose;
use crate::ids::DECK_SIZE;
use crate::program::*;
use strum::VariantArray;

/// The operations of one ability, as they are written.
pub(super) struct Script<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    text: &'l str,
    pub ops: Vec<Op>,
    loops: u8,
    is_change: bool,
}

impl<'a> Lowering<'a> {
    pub(super) fn script<'l>(&'l mut self, text: &'l str, is_change: bool) -> Script<'l, 'a> {
        Script { lowering: self, text, ops: Vec::new(), loops: 0, is_change }
    }
}

fn number(value: u8) -> Quantity {
    Quantity::Number { value: value.into() }
}

fn optional_variable(into: Option<u8>, otherwise: u8) -> Lowered<u8> {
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

/// Those of the cards that pass the filter, and can move to another slot.
fn movable(cards: &Cards, filter: Filter) -> Cards {
    let of = vec![filter, Filter::InZone { zone: Zone::Stage }, Filter::Lacks(Flag::CannotMove)];
    Cards::Where { cards: Box::new(cards.clone()), filter: Box::new(Filter::All { of }) }
}

impl Script<'_, '_> {
    pub fn body(&mut self, body: Body, zones: u16) -> Lowered<AbilityKind> {
        let kind = match body {
            Body::Cont { clauses } => self.lowering.cont(clauses, zones)?,
            Body::DeckLimit { .. } => self.lowering.cont(Vec::new(), zones)?,
            Body::Auto { mut triggers, mut during, limit, plays, effects } => {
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
                let price = self.payment(&cost, Some(Flag::MarkerPaysAct))?;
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
                let price = self.payment(&cost, Some(Flag::MarkerPaysEncore))?;
                let to = Place::Stage { slots: Slots::Of { cards: Cards::This }, state: State::Rest };
                self.ops.push(Op::Move { by: Who::You, cards: Cards::This, to, into: UNUSED });
                AbilityKind::Encore { price }
            }
            Body::OtherCost { cost } => {
                let price = self.offer_to_pay(&cost, &[])?;
                self.ops.push(Op::PlayCharacter);
                AbilityKind::OtherCost { price }
            }
            Body::Event { effects } => {
                self.effects(&effects)?;
                self.ops.push(Op::DiscardEvent);
                AbilityKind::Effect
            }
        };
        if self.ops.len() > usize::from(Address::MAX) {
            Err("an ability is too long".into())
        } else {
            Ok(kind)
        }
    }

    fn here(&self) -> Address {
        self.ops.len() as Address
    }

    /// Holds the place of an operation whose target is not known yet.
    fn reserve(&mut self) -> usize {
        self.ops.push(Op::Jump(0));
        self.ops.len() - 1
    }

    fn cards(&mut self, cards: &Cards) -> Lowered<Cards> {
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

    fn place_off_stage(&mut self, place: &Place) -> Lowered<Place> {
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
            Effect::Damage { who, amount } => Op::Damage(*who, self.quantity(amount)?),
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

    fn choose(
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

    fn offer_to_pay(&mut self, cost: &[Cost], later: &[Effect]) -> Lowered<Price> {
        let question = self.reserve();
        let price = self.payment(cost, self.is_change.then_some(Flag::MarkerPaysChange))?;
        self.ops[question] =
            Op::OfferToPay { price: price.clone(), purpose: Purpose::of(later, None), declined: self.here() };
        Ok(price)
    }

    fn need(&mut self, part: &Cost) -> Lowered<Need> {
        let (cards, count, spends) = match part {
            Cost::Take { zone, count, .. } => {
                (Cards::Zone { who: Who::You, zone: *zone }, count, Spends::Place)
            }
            &Cost::Move {
                ref cards, ref count, to: Place::Top { zone } | Place::FaceDown { zone }, ..
            } => {
                let allowed = |flag| Cards::Where {
                    cards: Box::new(cards.clone()),
                    filter: Box::new(Filter::Lacks(flag)),
                };
                (Flag::barring(zone).map_or_else(|| cards.clone(), allowed), count, Spends::Place)
            }
            Cost::Move { cards, count, .. } => (cards.clone(), count, Spends::Place),
            Cost::Reveal { cards, count, .. } => (cards.clone(), count, Spends::Nothing),
            Cost::MoveAll { cards, .. } => (cards.clone(), &0, Spends::Place),
            Cost::RevealAny { cards, .. } => (cards.clone(), &0, Spends::Nothing),
            Cost::Pick { cards, .. } => (cards.clone(), &1, Spends::Nothing),
            Cost::Exchange { cards } => {
                (movable(cards, Filter::Not { filter: Box::new(Filter::This) }), &1, Spends::Nothing)
            }
            Cost::Shuffle => (Cards::Union { of: Vec::new() }, &0, Spends::Nothing),
            Cost::FaceDown { cards, count } => (
                Cards::Where { cards: Box::new(cards.clone()), filter: Box::new(Filter::FaceUp) },
                count,
                Spends::Standing,
            ),
            Cost::Rest { cards, count, .. } => {
                let filter = Box::new(Filter::State { state: State::Stand });
                (Cards::Where { cards: Box::new(cards.clone()), filter }, count, Spends::Standing)
            }
        };
        let top_of = if let Cost::Take { zone, .. } = part { Some(*zone) } else { None };
        let takes_any = matches!(part, Cost::Take { .. } | Cost::Move { cards: Cards::Zone { .. }, .. });
        Ok(Need { cards: self.cards(&cards)?, count: *count, spends, takes_any, top_of, feeds: None })
    }

    fn needs(&mut self, cost: &[Cost]) -> Lowered<Vec<Need>> {
        if cost.len() > MAX_COST_PARTS {
            return Err(format!("a cost has more than {MAX_COST_PARTS} parts"));
        }
        let (mut needs, mut zones_read) = (Vec::new(), Vec::new());
        for part in cost {
            self.lowering.read = Read::default();
            needs.push(self.need(part)?);
            zones_read.push(self.lowering.read.parts.zones());
        }
        let mut picks = 0;
        for (index, (need, part)) in needs.iter_mut().zip(cost).enumerate() {
            picks += if need.top_of.is_none() { usize::from(need.count) } else { 0 };
            let (Cost::Take { to, .. } | Cost::Move { to, .. }) = part else { continue };
            if zones_read[index + 1..].iter().any(|zones| zones >> to.zone() as u16 & 1 != 0) {
                if picks > MAX_FEEDING_PICKS {
                    return Err(format!(
                        "a cost may use again more than {MAX_FEEDING_PICKS} cards that it picks"
                    ));
                }
                need.feeds = Some(self.place_off_stage(to)?);
            }
        }
        Ok(needs)
    }

    /// Writes the operations that pay the cost, part by part (8.4.2). `substitute` tells what it is for.
    fn payment(&mut self, cost: &[Cost], substitute: Option<Flag>) -> Lowered<Price> {
        let mut cost = cost.to_vec();
        if let Some(at) = cost.iter().position(|part| matches!(part, Cost::Exchange { .. })) {
            cost.insert(at, Cost::Pick { cards: movable(&Cards::This, Filter::This), into: SCRATCH });
        }
        let (needs, cost) = (self.needs(&cost)?, &cost[..]);
        let mut stock = 0u8;
        let start = self.ops.len();
        self.ops.push(Op::StartPaying);
        for (index, part) in cost.iter().enumerate() {
            let from_top = matches!(
                part,
                Cost::Move { cards: Cards::Markers { .. } | Cards::Zone { zone: Zone::Markers, .. }, .. }
            );
            let mut pick = |into: &Option<u8>, purpose| -> Lowered<Cards> {
                let Need { cards, count, .. } = needs[index].clone();
                let (by, into) = (Who::You, optional_variable(*into, SCRATCH)?);
                let price = Price { needs: needs[index..].to_vec(), ..Price::default() };
                let count = number(count);
                let choose = Choose {
                    by,
                    cards,
                    count,
                    up_to: false,
                    into,
                    from_top,
                    search: None,
                    declined: None,
                    price,
                    purpose,
                };
                self.ops.push(Op::Choose(choose));
                Ok(Cards::Var { index: into })
            };
            let op = match part {
                &Cost::Take {
                    zone: Zone::Stock,
                    count,
                    to: Place::Top { zone: Zone::WaitingRoom },
                    into: None,
                } if index == 0 && substitute.is_some() => {
                    stock = count;
                    let rest = Price { needs: needs[1..].to_vec(), ..Price::default() };
                    Op::PayStock { count, substitute: substitute.expect("just tested"), rest }
                }
                &Cost::Take { zone, count, ref to, into } => {
                    stock = stock.saturating_add(if zone == Zone::Stock { count } else { 0 });
                    let (by, to, into) =
                        (Who::You, self.place_off_stage(to)?, optional_variable(into, UNUSED)?);
                    Op::Take(Take {
                        by,
                        who: by,
                        zone,
                        bottom: false,
                        count: number(count),
                        up_to: false,
                        to,
                        into,
                    })
                }
                Cost::Move { to, into, reveal, .. } => {
                    let cards = pick(into, Purpose::of_place(to))?;
                    if *reveal {
                        self.ops.push(Op::Show { cards: cards.clone(), to_both: true });
                    }
                    Op::Move { by: Who::You, cards, to: self.place_off_stage(to)?, into: UNUSED }
                }
                Cost::Rest { into, .. } => Op::SetState(pick(into, Purpose::Rest)?, State::Rest),
                Cost::Reveal { into, .. } => Op::Show { cards: pick(into, Purpose::Reveal)?, to_both: true },
                Cost::FaceDown { .. } => Op::Face(pick(&None, Purpose::Other)?, false),
                Cost::Pick { into, .. } => {
                    pick(&Some(*into), Purpose::Other)?;
                    continue;
                }
                Cost::Exchange { .. } => Op::Exchange(pick(&None, Purpose::Exchange)?, Cards::This, None),
                Cost::MoveAll { cards, to, into } => {
                    let (to, into) = (self.place_off_stage(to)?, optional_variable(*into, UNUSED)?);
                    Op::Move { by: Who::You, cards: self.cards(cards)?, to, into }
                }
                Cost::RevealAny { cards, into } => {
                    let (into, all) = (optional_variable(*into, SCRATCH)?, number(DECK_SIZE as u8));
                    let choose = self.choose(Who::You, cards, &all, into, &[])?;
                    self.ops.push(Op::Choose(Choose { up_to: true, purpose: Purpose::Reveal, ..choose }));
                    Op::Show { cards: Cards::Var { index: into }, to_both: true }
                }
                Cost::Shuffle => Op::Shuffle(Who::You, Zone::Deck),
            };
            self.ops.push(op);
        }
        let pays_stock = matches!(self.ops.get(start + 1), Some(Op::PayStock { .. }));
        self.ops.push(Op::Paid { uses_act: substitute == Some(Flag::MarkerPaysAct) });
        let is_stock_alone = matches!(cost, [Cost::Take { zone: Zone::Stock, .. }]);
        Ok(Price { needs, stock, is_stock_alone, substitute: substitute.filter(|_| pays_stock) })
    }
}
