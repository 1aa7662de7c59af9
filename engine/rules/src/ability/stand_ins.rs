//! Paying a part of a cost with something else (8.10): markers for stock, or one discard for several.

use super::query::Query;
use super::replacements::InForce;
use crate::action::Action;
use crate::catalog::code::{Charge, Price, UNUSED};
use crate::ids::{Card, CardSet, SideSet};
use crate::play::Table;
use crate::program::{CostOf, Replacement, Zone};
use crate::state::board::Destination;
use crate::state::decision::{Choice, Context, Prompt, Purpose};

impl Query<'_> {
    /// Whether `cost`, as `holder` reads it, means this card's.
    fn is_meant(&self, holder: &Query, cost: &CostOf, charge: Charge) -> bool {
        (cost.kind.is_none() || cost.kind == charge.kind)
            && cost.keyword.is_none_or(|keyword| charge.keywords.has(keyword))
            && holder.passes(&cost.payer, self.this)
    }

    /// Each character that can give markers in place of a card of the stock, and how many it gives.
    fn marker_payers(&self, charge: Charge) -> impl Iterator<Item = (Card, usize)> {
        let seat = self.this.owner();
        let flag = charge.flag.filter(|_| self.setup.matchup.characters.has(self.this));
        let flagged = flag.map_or(SideSet::EMPTY, |flag| self.game.flagged(seat, flag));
        let others = self.own_replacements().filter_map(move |InForce { holder, rule, .. }| match rule {
            Replacement::MarkersPay { cost, markers } if self.is_meant(&holder, cost, charge) => {
                Some((holder.this, usize::from(*markers)))
            }
            _ => None,
        });
        let all = flagged.of(seat).map(|host| (host, 1)).chain(others);
        all.filter(|&(host, markers)| self.game.markers(host.into()).len() >= markers)
    }

    /// How many cards of the stock markers can stand in for, without those of the characters that are `gone`.
    #[inline]
    pub fn spared_stock(&self, charge: Charge, gone: CardSet) -> usize {
        if self.may_substitute(charge) { self.count_spared_stock(charge, gone) } else { 0 }
    }

    #[inline(always)]
    fn may_substitute(&self, charge: Charge) -> bool {
        let is_flagged = charge.flag.is_some_and(|flag| self.game.uses_flag(self.this.owner(), flag));
        is_flagged | self.setup.matchup.features.replacements
    }

    #[cold]
    fn count_spared_stock(&self, charge: Charge, mut gone: CardSet) -> usize {
        let mut spared = 0;
        for (host, markers) in self.marker_payers(charge) {
            if !gone.has(host) {
                spared += self.game.markers(host.into()).len() / markers;
                gone.insert(host);
            }
        }
        spared
    }

    /// Each card of the hand that can be discarded in place of several, and how many.
    fn discard_payers(&self, charge: Charge) -> impl Iterator<Item = (Card, usize)> {
        self.own_replacements().filter_map(move |InForce { holder, rule, .. }| match rule {
            Replacement::DiscardPays { cost, cards } if self.is_meant(&holder, cost, charge) => {
                Some((holder.this, usize::from(*cards)))
            }
            _ => None,
        })
    }

    /// Whether the cost can be paid with more of those, once the `gone` cards have spared some discards.
    #[cold]
    pub(super) fn can_discard_fewer(&self, price: &Price, mut gone: CardSet, mut spared: usize) -> bool {
        let Some(discard) = price.needs.iter().find(|need| need.is_discard) else { return false };
        let spent = gone;
        self.discard_payers(price.charge).filter(|&(card, _)| !spent.has(card)).any(|(card, worth)| {
            (gone, spared) = (gone | card.into(), spared + worth);
            spared <= discard.count.into() && self.can_meet_all(price, gone, spared)
        })
    }
}

impl Table<'_> {
    /// Has markers chosen to stand in for `count` cards of the stock, and pays what is left. `rest` is the rest of the cost.
    pub(super) fn run_pay_stock(&mut self, count: u8, rest: &Price) {
        let seat = self.game.frame.master();
        if !self.game.frame.progress.started {
            if !self.query().may_substitute(rest.charge) {
                self.pay_stock(seat, count.into());
                return self.game.frame.finish(true);
            }
            (self.game.frame.progress.started, self.game.frame.progress.left) = (true, count.into());
        }
        let answer = self.game.frame.progress.answer.take();
        if let Some(Some(Choice::Card(marker))) = answer {
            self.pay_with_markers(self.game.host(marker), rest.charge);
        }
        // The rest of the cost may be counting on a card of the stock.
        let (query, left) = (self.query(), self.game.frame.progress.left as u8);
        let hosts: CardSet = query.marker_payers(rest.charge).map(|(host, _)| host).collect();
        if answer != Some(None) && left > 0 && hosts.any() && query.can_pay(rest) {
            let (prompt, purpose) = (Prompt::PickForCost, Purpose::ToWaitingRoom);
            self.open_choice(
                seat,
                Context { prompt, purpose, remaining: left, stock_cost: left, subject: None },
            );
            self.allow_if(self.game.board.count(seat, Zone::Stock) >= left.into(), Action::Pass);
            self.offer_cards(self.game.top_markers(self.game.markers(hosts)));
            return self.ask();
        }
        self.pay_stock(seat, left.into());
        self.game.frame.finish(true);
    }

    #[cold]
    fn pay_with_markers(&mut self, host: Card, charge: Charge) {
        let price = self.query().marker_payers(charge).find(|&(payer, _)| payer == host);
        self.game.frame.progress.left -= 1;
        for _ in 0..price.map_or(1, |(_, markers)| markers) {
            if let Some(marker) = self.game.top_markers(self.game.markers(host.into())).first() {
                self.carry(&[marker], Destination::WAITING_ROOM, UNUSED);
            }
        }
        self.settle();
    }

    /// Before the cards of a cost's first part are picked, offers those that can be discarded in place of several. Each
    /// counts as picked so many times. Returns whether it has asked.
    #[cold]
    pub(super) fn offer_discard_payers(&mut self, price: &Price) -> bool {
        let Some(discard) = price.needs.first().filter(|need| need.is_discard) else { return false };
        match self.game.frame.progress.answer.take() {
            Some(Some(Choice::Card(card))) => {
                let payer = self.query().discard_payers(price.charge).find(|&(payer, _)| payer == card);
                (0..payer.map_or(0, |(_, worth)| worth))
                    .for_each(|_| self.game.frame.progress.picked.push(card));
                self.carry(&[card], Destination::WAITING_ROOM, UNUSED);
                self.settle();
            }
            Some(_) => return false,
            None => {}
        }
        let (query, spared) = (self.query(), self.game.frame.progress.picked.len());
        let is_usable = |&(card, worth): &(Card, usize)| {
            let (gone, spared) = (card.into(), spared + worth);
            spared <= discard.count.into()
                && (query.can_meet_all(price, gone, spared) || query.can_discard_fewer(price, gone, spared))
        };
        let payers: CardSet =
            query.discard_payers(price.charge).filter(is_usable).map(|(card, _)| card).collect();
        if payers.any() {
            let can_decline = query.can_meet_all(price, CardSet::EMPTY, spared);
            let (prompt, purpose, remaining) =
                (Prompt::PickForCost, Purpose::ToWaitingRoom, discard.count - spared as u8);
            self.open_choice(
                self.game.frame.master(),
                Context { prompt, purpose, remaining, ..Context::default() },
            );
            self.allow_if(can_decline, Action::Pass);
            self.offer_cards(payers);
            self.ask();
        }
        payers.any()
    }
}
