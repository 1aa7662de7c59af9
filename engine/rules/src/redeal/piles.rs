//! The first half of a redeal: which pile each hidden card is to lie in, given which piles it can be in.
//!
//! One arrangement that fits is found from the viewer's knowledge alone. Then the cards that two piles could trade are
//! dealt between them afresh, pair after pair, which soon makes every arrangement that fits as likely as another.

use crate::Game;
use crate::catalog::Matchup;
use crate::ids::{Card, DECK_SIZE, Seat, SideSet};
use crate::list::List;
use crate::random;
use crate::state::whereabouts::{ByPile, HIDING_PLACES, Piles, Whereabouts, certain, pile_index};

const PILES: usize = HIDING_PLACES.len();
/// How often each pair of piles trades.
const ROUNDS: usize = 6;

/// A place in a pile, and the cards that can take it.
#[derive(Clone, Copy, Default)]
struct Vacancy {
    pile: usize,
    takes: SideSet,
}

/// At least `count` of these copies are known to be in the pile.
#[derive(Clone, Copy, Default)]
struct Quota {
    pile: usize,
    copies: SideSet,
    count: usize,
}

impl Game {
    /// Draws the pile of `owner`'s hidden cards. Those that are left out can go to any place that is left.
    ///
    /// What `viewer` knows of a card passes between its copies, so as to be true of the result.
    pub(super) fn sort_into_piles(
        &mut self,
        matchup: &Matchup,
        viewer: Seat,
        owner: Seat,
        seed: u64,
    ) -> ByPile {
        let Game { board, knowledge, .. } = self;
        let known = &mut knowledge[viewer];
        let hidden = matchup.cards[owner] - known.located[owner];
        let places = HIDING_PLACES.map(|zone| board.side(owner, zone) & hidden);
        let (marked, shown, whereabouts) = (known.in_pile[owner], known.shown[owner], &mut known.whereabouts);
        whereabouts.align_marks(owner, marked, matchup, |card| places[pile_index(board.zone(card))]);
        let possible = whereabouts.0[owner];
        let fixed = certain(&possible) & hidden;
        let is_free = |(&places, cards): (&SideSet, SideSet)| {
            (places - fixed).is_empty() || (hidden - fixed - cards).is_empty()
        };
        if (marked - fixed).is_empty() && places.iter().zip(possible).all(is_free) {
            return places.map(|cards| cards & fixed);
        }

        let kinds = matchup.first_copies[owner].of(owner).map(|card| matchup.copies[card] & hidden);
        let kinds = kinds.filter(|copies| copies.any());
        let mut quotas = List::<Quota, DECK_SIZE>::default();
        // Which copy can be where is more than the viewer knows, so the draw is made with that put in a fixed order.
        let mut ordered = Whereabouts::default();
        for copies in kinds.clone() {
            let mut sets = List::<Piles, DECK_SIZE>::default();
            copies.of(owner).for_each(|card| sets.push(whereabouts.of(card)));
            sets.sort_unstable();
            copies.of(owner).zip(sets.iter()).for_each(|(card, &piles)| ordered.set(card, piles));
            for (pile, &cards) in places.iter().enumerate() {
                if ((cards & copies & marked) - fixed).any() {
                    quotas.push(Quota { pile, copies, count: (cards & copies & marked).len() });
                }
            }
        }
        let mut drawn = arrange(&ordered.0[owner], &quotas, places.map(SideSet::len), owner);
        trade(&mut drawn, &ordered.0[owner], &quotas, owner, random::sorting_draws(seed, owner));

        let (mut sorted, mut left) = (ByPile::default(), hidden);
        for card in [shown, marked - shown, hidden - marked].into_iter().flat_map(|cards| cards.of(owner)) {
            let own_pile = if marked.has(card) { drawn[pile_index(board.zone(card))] } else { SideSet::ALL };
            let copy = (matchup.copies[card] & left & own_pile).of(owner).next().expect("the quotas are met");
            left -= copy.into();
            whereabouts.set(card, ordered.of(copy));
            for (cards, drawn) in sorted.iter_mut().zip(drawn) {
                *cards |= SideSet::from(card).only_if(drawn.has(copy));
            }
        }
        sorted
    }
}

/// One way to fill piles of these sizes. There is one, since the cards do lie somehow.
fn arrange(possible: &ByPile, quotas: &[Quota], mut sizes: [usize; PILES], owner: Seat) -> ByPile {
    let mut vacancies = List::<Vacancy, DECK_SIZE>::default();
    for &Quota { pile, copies, count } in quotas {
        (0..count).for_each(|_| vacancies.push(Vacancy { pile, takes: copies & possible[pile] }));
        sizes[pile] -= count;
    }
    for (pile, size) in sizes.into_iter().enumerate() {
        (0..size).for_each(|_| vacancies.push(Vacancy { pile, takes: possible[pile] }));
    }
    let mut matching = Matching { vacancies: &vacancies, owner, placed: SideSet::EMPTY, places: [0; 64] };
    for vacancy in 0..vacancies.len() {
        let is_filled = matching.fill(vacancy, &mut SideSet::default());
        assert!(is_filled, "the cards can lie as the viewer knows them to");
    }
    let mut piles = ByPile::default();
    for card in matching.placed.of(owner) {
        piles[vacancies[usize::from(matching.places[card.index()])].pile] |= card.into();
    }
    piles
}

/// Cards matched to vacancies, by Kuhn's algorithm.
struct Matching<'a> {
    vacancies: &'a [Vacancy],
    owner: Seat,
    placed: SideSet,
    /// The vacancy of each card that is placed.
    places: [u8; 64],
}

impl Matching<'_> {
    /// Takes a card that has no place yet, or else one whose place can be filled by a card not `tried`.
    fn fill(&mut self, vacancy: usize, tried: &mut SideSet) -> bool {
        let takes = self.vacancies[vacancy].takes;
        let found = (takes - self.placed).of(self.owner).next().or_else(|| {
            let untried = takes - *tried;
            *tried |= takes;
            untried.of(self.owner).find(|card| self.fill(self.places[card.index()].into(), tried))
        });
        if let Some(card) = found {
            self.placed |= card.into();
            self.places[card.index()] = vacancy as u8;
        }
        found.is_some()
    }
}

/// Has each pair of piles trade, unless that would break a quota.
fn trade(
    piles: &mut ByPile,
    possible: &ByPile,
    quotas: &[Quota],
    owner: Seat,
    mut draw: impl FnMut(usize) -> usize,
) {
    let pairs = (0..PILES).flat_map(|one| (one + 1..PILES).map(move |other| [one, other]));
    let sizes = piles.map(SideSet::len);
    let pairs = pairs.filter(|pair| pair.iter().all(|&pile| sizes[pile] > 0));
    for [one, other] in (0..ROUNDS).flat_map(|_| pairs.clone()) {
        let mut offers = [(one, piles[one] & possible[other]), (other, piles[other] & possible[one])];
        offers.sort_by_key(|(_, cards)| cards.len());
        let [(small, few), (large, many)] = offers;
        if few.is_empty() {
            continue;
        }
        let (mut pot, mut dealt) = (List::<Card, DECK_SIZE>::default(), SideSet::EMPTY);
        (few | many).of(owner).for_each(|card| pot.push(card));
        for taken in 0..few.len() {
            let pick = taken + draw(pot.len() - taken);
            pot.swap(taken, pick);
            dealt |= pot[taken].into();
        }
        let mut traded = *piles;
        traded[small] = (piles[small] - few) | dealt;
        traded[large] = (piles[large] | few) - dealt;
        if quotas.iter().all(|quota| (traded[quota.pile] & quota.copies).len() >= quota.count) {
            *piles = traded;
        }
    }
}
