//! Which actions get the next round of simulations, and which is the best so far.
//!
//! The guide's choice runs in every round, and each rival is measured by how much better it did in the same world.

use crate::action::MAX_LEGAL;
use crate::list::List;

/// Before any simulation: about how far a rival's true gain lies from its doubt, and one result from that gain.
const SPREAD: f32 = 0.02;
const NOISE: f32 = 0.08;
/// How many standard deviations a rival's hope lies above its estimate.
const REACH: f32 = 2.0;
/// One part in so many of the budget is shared out evenly. After that, a round has at most `FIELD` rivals.
const OPENING_SHARE: u32 = 5;
const FIELD: usize = 3;
/// A gain below this, over the root of the budget, is not worth another round.
const MARGIN: f32 = 0.02;

#[derive(Clone, Copy, Default)]
pub(super) struct Rival {
    /// Its index among the legal actions.
    pub index: usize,
    doubt: f32,
    pub visits: u32,
    sum: f32,
    squares: f32,
    /// The gain that is now expected of it, and the most that is likely.
    estimate: f32,
    hope: f32,
}

impl Rival {
    pub fn new(index: usize, doubt: f32) -> Rival {
        Rival { index, doubt, estimate: -doubt, hope: REACH * SPREAD - doubt, ..Rival::default() }
    }

    pub fn mean(&self) -> f32 {
        self.sum / self.visits as f32
    }

    /// That of the mean. A few results that happen to agree are not trusted.
    pub fn variance(&self) -> f32 {
        let scatter = (self.squares - self.sum * self.mean()).max(0.0) + 2.0 * NOISE * NOISE;
        scatter / (self.visits + 1) as f32 / self.visits as f32
    }

    /// Weighs the results against the doubt, as two normal distributions.
    pub fn note(&mut self, gain: f32) {
        (self.visits, self.sum, self.squares) =
            (self.visits + 1, self.sum + gain, self.squares + gain * gain);
        let (seen, prior) = (1.0 / self.variance(), 1.0 / (SPREAD * SPREAD));
        self.estimate = (self.mean() * seen - self.doubt * prior) / (seen + prior);
        self.hope = self.estimate + REACH / (seen + prior).sqrt();
    }
}

pub(super) struct Race {
    pub rivals: List<Rival, MAX_LEGAL>,
    /// The index of the guide's choice.
    pub habit: usize,
    pub rounds: u32,
    opening_rounds: u32,
    margin: f32,
    /// How many simulations may still be played.
    left: u32,
}

impl Race {
    /// The first of the least doubted becomes the guide's choice.
    pub fn new(mut rivals: List<Rival, MAX_LEGAL>, budget: u32) -> Race {
        rivals.sort_unstable_by(|one, other| {
            one.doubt.total_cmp(&other.doubt).then(one.index.cmp(&other.index))
        });
        let opening_rounds = (budget / (OPENING_SHARE * rivals.len() as u32)).max(1);
        let (habit, margin) = (rivals.remove(0).index, MARGIN / (budget as f32).sqrt());
        Race { rivals, habit, rounds: 0, opening_rounds, margin, left: budget }
    }

    /// The rival that is expected to do best, if that is better than the guide's choice.
    pub fn leader(&self) -> Option<Rival> {
        let ahead = self.rivals.iter().filter(|rival| rival.estimate > 0.0);
        ahead.max_by(|one, other| one.estimate.total_cmp(&other.estimate)).copied()
    }

    /// The rivals of the next round, unless the budget is spent or the best action is clear.
    pub fn next_round(&mut self) -> Option<&mut [Rival]> {
        self.left = self.left.checked_sub(1)?;
        let field = if self.rounds < self.opening_rounds { self.rivals.len() } else { self.pick_field()? };
        let field = field.min(self.left as usize);
        (self.rounds, self.left) = (self.rounds + 1, self.left - field as u32);
        Some(&mut self.rivals[..field])
    }

    /// Puts first the leader and those with most hope of beating it, and returns how many they are.
    fn pick_field(&mut self) -> Option<usize> {
        let leader = self.leader();
        let bar = self.margin + leader.map_or(0.0, |leader| leader.estimate);
        let hope = |rival: &Rival| {
            if leader.is_some_and(|leader| leader.index == rival.index) { f32::MAX } else { rival.hope }
        };
        self.rivals.sort_unstable_by(|one, other| {
            hope(other).total_cmp(&hope(one)).then(one.index.cmp(&other.index))
        });
        let field = self.rivals.iter().take(FIELD).filter(|rival| hope(rival) > bar).count();
        let beats_habit = leader.is_some_and(|leader| 2.0 * leader.estimate - leader.hope > -self.margin);
        (field > usize::from(beats_habit)).then_some(field)
    }
}
