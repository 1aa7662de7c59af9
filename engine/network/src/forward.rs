//! The forward pass.
//!
//! A layer adds up one row of weights for each input that is not zero, 64 outputs at a time. All of it is inlined, so that it is
//! built for the caller's vector instructions. No sum is reordered, so each set gives the same bits.
//!
//! Reading the weights from the second-level cache is most of the cost, so those of the three large layers are in bfloat16.

use crate::features::{ACTION_FEATURES, BAGS, FACTS, Inputs, Reader, STATE_FEATURES};
use crate::vector::{LANES, Line, Sums, Vector};
use crate::{ACTION_WIDTH, BAG_WIDTH, MAX_WIDTH};
use weiss_rules::observation::tokens::{ActionRecord, Row};

pub(crate) const BLOCK: usize = 64;
type Block = Line<{ BLOCK / LANES }>;
/// A block in bfloat16.
type Packed = Line<2>;
/// A card has a vector for bags, and then one for the actions that name it.
pub(crate) const CARD_WIDTH: usize = BAG_WIDTH + ACTION_WIDTH;
/// The first layer's inputs: the features, and then the bags.
pub(crate) const INPUTS: usize = STATE_FEATURES + BLOCK;

const _: () = assert!(BAG_WIDTH == LANES && BAGS * BAG_WIDTH == BLOCK && 2 * ACTION_WIDTH == BLOCK);

/// A network's weights, as they lie in an image. For each block of a layer's outputs there is a bias, and then a row for
/// each input.
#[derive(Clone, Copy)]
pub struct Network<'a> {
    first: &'a [Packed],
    second: &'a [Packed],
    /// What is added to each action's vector, and what that is then multiplied with.
    heads: &'a [Packed],
    /// A block whose first cell is the bias, and then the weights.
    value: &'a [Block],
    action: &'a [Line<2>; ACTION_FEATURES],
    cards: &'a [Line<3>],
    facts: &'a [[f32; FACTS]],
}

/// A row and its legal actions, and room for the logit of each.
pub struct Evaluation<'a> {
    /// What the seat knows.
    pub row: &'a Row,
    /// What it can do.
    pub actions: &'a [ActionRecord],
    /// One for each of those.
    pub logits: &'a mut [f32],
    /// Room to work in.
    pub activations: &'a mut Activations,
}

/// The outputs of a hidden layer, and a bit for each that is not zero.
#[derive(Default)]
#[repr(C, align(64))]
struct Hidden {
    values: [Block; MAX_WIDTH / BLOCK],
    active: [u64; MAX_WIDTH / BLOCK],
}

/// Room for what the layers work out.
pub struct Activations {
    hidden: [Hidden; 2],
    /// The features of the state that are not zero, each with its index.
    state: [(u32, f32); 256],
}

impl Default for Activations {
    fn default() -> Activations {
        Activations { hidden: Default::default(), state: [(0, 0.0); _] }
    }
}

/// That list, and its length.
impl Inputs for (&mut [(u32, f32); 256], u8) {
    #[inline(always)]
    fn set(&mut self, index: usize, value: f32) {
        self.0[usize::from(self.1)] = (index as u32, value);
        self.1 += u8::from(value != 0.0);
    }
}

/// An action has so few features that adding every row is quicker than finding those that count.
impl<V: Vector> Inputs for (Sums<V, 2>, &[Line<2>; ACTION_FEATURES]) {
    #[inline(always)]
    fn set(&mut self, index: usize, value: f32) {
        self.0.add(&self.1[index], value);
    }
}

#[inline(always)]
fn take<'a, const N: usize>(image: &mut &'a [f32], count: usize) -> Option<&'a [Line<N>]> {
    Some(image.split_off(..count * N * LANES)?.as_chunks().0.as_chunks().0)
}

/// `N` blocks of a layer's outputs, being summed. A sum waits for its last addition, so two blocks take little longer than one.
struct Blocks<'a, V, const N: usize> {
    sums: [Sums<V, 4>; N],
    rows: [&'a [Packed]; N],
}

// These use loops, since a closure would not be built for the caller's vector instructions.
#[allow(clippy::needless_range_loop)]
impl<'a, V: Vector, const N: usize> Blocks<'a, V, N> {
    /// Those from `block` on, at their biases.
    #[inline(always)]
    fn of(layer: &'a [Packed], inputs: usize, block: usize) -> Self {
        let mut blocks = Blocks { sums: [Sums([V::splat(0.0); 4]); N], rows: [layer; N] };
        for at in 0..N {
            let weights = &layer[(block + at) * (1 + inputs)..][..1 + inputs];
            (blocks.sums[at], blocks.rows[at]) = (Sums::of_packed(&weights[0]), &weights[1..]);
        }
        blocks
    }

    #[inline(always)]
    fn add(&mut self, index: usize, input: f32) {
        for at in 0..N {
            self.sums[at].add_packed(&self.rows[at][index], input);
        }
    }

    #[inline(always)]
    fn add_hidden(&mut self, inputs: &Hidden, blocks: usize) {
        for (block, (values, &(mut active))) in inputs.values.iter().zip(&inputs.active[..blocks]).enumerate()
        {
            while active != 0 {
                let at = active.trailing_zeros() as usize % BLOCK;
                self.add(block * BLOCK + at, values.as_flattened()[at]);
                active &= active - 1;
            }
        }
    }

    #[inline(always)]
    fn activate(&self, block: usize, into: &mut Hidden) {
        for at in 0..N {
            into.active[block + at] = self.sums[at].activate(&mut into.values[block + at]);
        }
    }
}

impl<'a> Network<'a> {
    /// The network of an image from [`crate::file::pack`], if it is one. An image begins with a line that has its count of
    /// cards and its width in blocks.
    #[inline(always)]
    pub fn of(mut image: &'a [f32]) -> Option<Network<'a>> {
        let [cards, blocks, ..] = take::<1>(&mut image, 1)?[0][0];
        let (cards, blocks) = (cards.to_bits() as usize, blocks.to_bits() as usize);
        (blocks <= MAX_WIDTH / BLOCK && cards > 0).then_some(())?;
        Some(Network {
            first: take(&mut image, blocks * (1 + INPUTS))?,
            second: take(&mut image, blocks * (1 + blocks * BLOCK))?,
            heads: take(&mut image, 1 + blocks * BLOCK)?,
            value: take(&mut image, 1 + blocks)?,
            action: take(&mut image, ACTION_FEATURES)?.try_into().ok()?,
            cards: take(&mut image, cards)?,
            facts: image.as_chunks().0.get(..cards)?,
        })
    }

    /// Returns the row's value to its viewer, and gives each action's logit.
    #[inline(always)]
    pub fn evaluate<V: Vector>(&self, evaluation: Evaluation) -> f32 {
        let is_even = (self.value.len() - 1).is_multiple_of(2);
        if V::IS_ROOMY && is_even { self.run::<V, 2>(evaluation) } else { self.run::<V, 1>(evaluation) }
    }

    /// Works on `N` blocks at a time.
    #[inline(always)]
    fn run<V: Vector, const N: usize>(
        &self,
        Evaluation { row, actions, logits, activations }: Evaluation,
    ) -> f32 {
        let (reader, blocks) = (Reader::new(row, self.facts), self.value.len() - 1);
        let Activations { hidden: [first, second], state } = activations;
        let (mut bags, working) = ([[0.0; BAG_WIDTH]; BAGS], reader.working());
        for (bag, ids) in bags.iter_mut().zip(reader.bags(&working)) {
            let mut sum = V::splat(0.0);
            for &id in ids {
                sum = sum.plus(V::load(&self.cards[reader.index_of(id)][0]));
            }
            *bag = sum.values();
        }
        let (_, count) = reader.state((&mut *state, 0));
        // The last bag is empty more often than not.
        let bagged = bags[..BAGS - usize::from(working == [0; _])].as_flattened();
        for block in (0..blocks).step_by(N) {
            let mut outputs = Blocks::<V, N>::of(self.first, INPUTS, block);
            for &(index, input) in &state[..count.into()] {
                outputs.add(index as usize, input);
            }
            for (index, &input) in (STATE_FEATURES..INPUTS).zip(bagged) {
                outputs.add(index, input);
            }
            outputs.activate(block, first);
        }
        let mut value = self.value[0][0][0];
        for block in (0..blocks).step_by(N) {
            let mut outputs = Blocks::<V, N>::of(self.second, blocks * BLOCK, block);
            outputs.add_hidden(first, blocks);
            outputs.activate(block, second);
            for (sums, weights) in outputs.sums.into_iter().zip(&self.value[1 + block..]) {
                value += sums.weigh(Sums::of(weights));
            }
        }

        let mut heads = Blocks::<V, 1>::of(self.heads, blocks * BLOCK, 0);
        heads.add_hidden(second, blocks);
        let [Sums([low, high, query @ ..])] = heads.sums;
        for (&action, logit) in actions.iter().zip(logits) {
            let [_, named @ ..] = &self.cards[reader.index_of(action.card)];
            let sums = Sums([low.plus(V::load(&named[0])), high.plus(V::load(&named[1]))]);
            *logit = reader.action(action, (sums, self.action)).0.weigh(Sums(query));
        }
        value
    }
}
