//! Whether a cost can be paid in full (8.4.2).

use super::query::Query;
use crate::catalog::code::{MAX_COST_PARTS, Need, Price, Spends};
use crate::ids::CardSet;
use crate::program::{Flag, Zone};

/// A part of a cost: how many it still needs, and of which cards.
type Demand = (usize, CardSet);

/// Whether a card used for the earlier part is of no use for the later.
fn compete(earlier: &Need, later: &Need) -> bool {
    earlier.spends == Spends::Place || (earlier.spends, later.spends) == (Spends::Standing, Spends::Standing)
}

/// Hall's condition: every group of competing parts has as many cards among them as they need in all.
fn can_meet(needs: &[Need], demands: &[Demand]) -> bool {
    (1..1u32 << needs.len()).all(|group| {
        let members = || (0..needs.len()).filter(move |index| group >> index & 1 != 0);
        let competing = members().all(|a| members().all(|b| a >= b || compete(&needs[a], &needs[b])));
        let cards: CardSet = members().map(|index| demands[index].1).collect();
        !competing || cards.len() >= members().map(|index| demands[index].0).sum()
    })
}

impl Query<'_> {
    #[inline(always)]
    pub fn can_pay(&self, price: &Price) -> bool {
        self.can_pay_without(price, CardSet::EMPTY)
    }

    /// The characters, less those `gone`, that can each give a marker in place of a card of the stock (8.10).
    #[inline]
    pub fn substitutes(&self, flag: Flag, gone: CardSet) -> CardSet {
        let hosts = CardSet::of(self.this.owner(), self.game.flagged(self.this.owner(), flag)) - gone;
        hosts.filter(|host| {
            self.setup.matchup.characters.has(self.this) && self.game.board.markers(host.into()).any()
        })
    }

    /// No card that is `gone` is in the stock.
    #[inline(always)]
    pub fn can_pay_without(&self, price: &Price, gone: CardSet) -> bool {
        let seat = self.this.owner();
        if !price.substitute.is_some_and(|flag| self.game.uses_flag(seat, flag)) {
            let has_stock = self.game.board.count(seat, Zone::Stock) >= price.stock.into();
            if price.is_stock_alone | !has_stock {
                return has_stock;
            }
        }
        match &price.needs[..] {
            [need] if price.stock == 0 => (self.live(&need.cards) - gone).len() >= need.count.into(),
            _ => self.can_meet_all(price, gone),
        }
    }

    fn can_meet_all(&self, price: &Price, gone: CardSet) -> bool {
        let mut demands = [Demand::default(); MAX_COST_PARTS];
        let (mut claimed, mut overlap) = (CardSet::EMPTY, false);
        let mut spared = price.substitute.map_or(0, |flag| self.substitutes(flag, gone).len());
        for (demand, need) in demands.iter_mut().zip(&price.needs) {
            // Only the first part is ever stock that markers can stand in for.
            let count = usize::from(need.count).saturating_sub(std::mem::take(&mut spared));
            *demand = (count, self.live(&need.cards) - gone);
            if demand.1.len() < demand.0 {
                return false;
            }
            overlap |= (claimed & demand.1).any();
            claimed |= demand.1;
        }
        !overlap || can_meet(&price.needs, &demands)
    }

    /// The `candidates` for the first part of `price` that leave the rest payable, when that part has `picked`
    /// some cards already and needs `left` more.
    pub fn affordable_picks(
        &self,
        price: &Price,
        candidates: CardSet,
        picked: CardSet,
        left: usize,
    ) -> CardSet {
        let [current, later @ ..] = &price.needs[..] else { return candidates };
        let mut demands = [Demand::default(); MAX_COST_PARTS];
        for (demand, need) in demands[1..].iter_mut().zip(later) {
            *demand = (need.count.into(), self.live(&need.cards));
        }
        if demands.iter().all(|demand| (demand.1 & candidates).is_empty()) {
            return candidates;
        }
        candidates.filter(|card| {
            let (mut demands, spent) = (demands, picked | card.into());
            demands[0] = (left - 1, candidates - spent);
            for (demand, _) in demands[1..].iter_mut().zip(later).filter(|(_, need)| compete(current, need)) {
                demand.1 -= spent;
            }
            can_meet(&price.needs, &demands)
        })
    }
}
