//! Flattens a cost into the operations that pay it, and works out what it needs.

use super::code::*;
use super::lower::Lowered;
use super::lower_effects::{Script, optional_variable};
use super::lower_queries::Read;
use super::purpose::Purpose;
use crate::ids::DECK_SIZE;
use crate::program::*;

fn number(value: u8) -> Quantity {
    Quantity::Number { value: value.into() }
}

/// Those of the cards that pass the filter, and can move to another slot.
fn movable(cards: &Cards, filter: Filter) -> Cards {
    let of = vec![filter, Filter::InZone { zone: Zone::Stage }, Filter::Lacks(Flag::CannotMove)];
    Cards::Where { cards: Box::new(cards.clone()), filter: Box::new(Filter::All { of }) }
}

impl Script<'_, '_> {
    pub fn charge_for(&self, kind: CostKind, flag: Flag) -> Charge {
        Charge { kind: Some(kind), flag: Some(flag), ..self.charge }
    }

    pub fn offer_to_pay(&mut self, cost: &[Cost], later: &[Effect]) -> Lowered<Price> {
        let question = self.reserve();
        let flag = self.charge.keywords.has(Keyword::Change).then_some(Flag::MarkerPaysChange);
        let price = self.payment(cost, Charge { flag, ..self.charge })?;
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
        let is_discard = matches!(
            part,
            Cost::Move {
                cards: Cards::Zone { zone: Zone::Hand, .. },
                to: Place::Top { zone: Zone::WaitingRoom },
                ..
            }
        );
        Ok(Need {
            cards: self.cards(&cards)?,
            count: *count,
            spends,
            takes_any,
            is_discard,
            top_of,
            feeds: None,
        })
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

    /// Writes the operations that pay the cost, part by part (8.4.2).
    pub fn payment(&mut self, cost: &[Cost], charge: Charge) -> Lowered<Price> {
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
                let price = Price { needs: needs[index..].to_vec(), charge, ..Price::default() };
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
                } if index == 0 => {
                    stock = count;
                    let rest = Price { needs: needs[1..].to_vec(), charge, ..Price::default() };
                    Op::PayStock { count, rest }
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
        let opens_with_stock = matches!(self.ops.get(start + 1), Some(Op::PayStock { .. }));
        self.ops.push(Op::Paid { uses_act: charge.kind == Some(CostKind::Act) });
        let is_stock_alone = matches!(cost, [Cost::Take { zone: Zone::Stock, .. }]);
        Ok(Price { needs, stock, is_stock_alone, opens_with_stock, charge })
    }
}
