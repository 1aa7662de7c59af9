//! The features of many rows, as PyTorch takes them.

use super::{ACTION_FEATURES, BAGS, FACTS, Inputs, Reader, STATE_FEATURES};
use weiss_rules::ids::DECK_SIZE;
use weiss_rules::observation::tokens::{ActionRecord, Row};

/// The most cards in all of a row's bags: a hand, ten slots, two climaxes, a source and a subject.
pub const MAX_BAGGED: usize = DECK_SIZE + 14;

/// Room for the features of some rows. A card goes by its index in `cards`.
pub struct Matrices<'a> {
    /// One for each row.
    pub state: &'a mut [[f32; STATE_FEATURES]],
    /// Where each of a row's bags begins in `bagged`.
    pub bag_starts: &'a mut [[i64; BAGS]],
    /// The cards of all bags, with room for [`MAX_BAGGED`] a row.
    pub bagged: &'a mut [i64],
    /// One for each legal action.
    pub action: &'a mut [[f32; ACTION_FEATURES]],
    /// The card that each names.
    pub named: &'a mut [i64],
    /// The id of each different card, with room for all of the library's. The first is 0, which is no card.
    pub cards: &'a mut [i64],
}

impl<const N: usize> Inputs for &mut [f32; N] {
    #[inline(always)]
    fn set(&mut self, index: usize, value: f32) {
        self[index] = value;
    }
}

impl Matrices<'_> {
    /// Fills them, and returns how much of `bagged` and of `cards` is used. The rows have so many of the actions each.
    pub fn fill(
        self,
        rows: &[Row],
        counts: &[i64],
        mut actions: &[ActionRecord],
        facts: &[[f32; FACTS]],
    ) -> [usize; 2] {
        let (mut indices, mut distinct, mut bagged, mut written) = (vec![0; facts.len()], 1, 0, 0);
        self.cards[0] = 0;
        let mut index_of = |id: usize| {
            if id != 0 && indices[id] == 0 {
                (indices[id], self.cards[distinct]) = (distinct as u16, id as i64);
                distinct += 1;
            }
            i64::from(indices[id])
        };
        for (at, (row, &count)) in rows.iter().zip(counts).enumerate() {
            let reader = Reader::new(row, facts);
            self.state[at].fill(0.0);
            reader.state(&mut self.state[at]);
            for (start, ids) in self.bag_starts[at].iter_mut().zip(reader.bags(&reader.working())) {
                *start = bagged as i64;
                for id in ids.iter().map(|&id| reader.index_of(id)) {
                    self.bagged[bagged] = index_of(id);
                    bagged += usize::from(id != 0);
                }
            }
            for &record in actions.split_off(..count as usize).expect("the counts add up") {
                self.action[written].fill(0.0);
                reader.action(record, &mut self.action[written]);
                self.named[written] = index_of(reader.index_of(record.card));
                written += 1;
            }
        }
        [bagged, distinct]
    }
}
