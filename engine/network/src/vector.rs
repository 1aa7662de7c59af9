//! Sixteen numbers at a time.

/// How many numbers a [`Vector`] holds. They fill a cache line.
pub const LANES: usize = 16;

/// Sixteen numbers, in whatever registers a processor has for them. Each operation goes lane by lane and rounds as `f32`
/// does, so every implementation gives the same bits.
pub trait Vector: Copy {
    /// Whether the registers can hold the sums of two blocks of outputs at once.
    const IS_ROOMY: bool = false;

    /// Those numbers.
    fn load(values: &[f32; LANES]) -> Self;
    /// The bfloat16 in the low half of each, and that in the high half.
    fn unpack(pairs: &[f32; LANES]) -> [Self; 2];
    /// Its numbers.
    fn values(self) -> [f32; LANES];
    /// One number in every lane.
    fn splat(value: f32) -> Self;
    /// The sums.
    fn plus(self, other: Self) -> Self;
    /// The sums with the products of two others, which are not rounded first.
    fn plus_product(self, left: Self, right: Self) -> Self;
    /// Each number that is above zero, and zero for the others.
    fn relu(self) -> Self;
    /// A bit for each number that is above zero.
    fn positive(self) -> u16;
    /// The sum of all: each lane is added to the one 8 places on, then 4, then 2, and then 1.
    fn sum(self) -> f32;
}

/// Plain code, for any processor.
impl Vector for [f32; LANES] {
    #[inline(always)]
    fn load(values: &[f32; LANES]) -> Self {
        *values
    }

    #[inline(always)]
    fn unpack(pairs: &[f32; LANES]) -> [Self; 2] {
        let bits = pairs.map(f32::to_bits);
        [bits.map(|pair| f32::from_bits(pair << 16)), bits.map(|pair| f32::from_bits(pair >> 16 << 16))]
    }

    #[inline(always)]
    fn values(self) -> [f32; LANES] {
        self
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        [value; LANES]
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        std::array::from_fn(|lane| self[lane] + other[lane])
    }

    #[inline(always)]
    fn plus_product(self, left: Self, right: Self) -> Self {
        std::array::from_fn(|lane| left[lane].mul_add(right[lane], self[lane]))
    }

    #[inline(always)]
    fn relu(self) -> Self {
        self.map(|value| if value > 0.0 { value } else { 0.0 })
    }

    #[inline(always)]
    fn positive(self) -> u16 {
        (0..LANES).map(|lane| u16::from(self[lane] > 0.0) << lane).sum()
    }

    #[inline(always)]
    fn sum(mut self) -> f32 {
        for gap in [8, 4, 2, 1] {
            (0..gap).for_each(|lane| self[lane] += self[lane + gap]);
        }
        self[0]
    }
}

/// Running sums, in `N` vectors.
#[derive(Clone, Copy)]
pub(crate) struct Sums<V, const N: usize>(pub [V; N]);

/// As many numbers as that, in memory.
pub(crate) type Line<const N: usize> = [[f32; LANES]; N];

// These use loops, since a closure would not be built for the caller's vector instructions.
#[allow(clippy::needless_range_loop)]
impl<V: Vector, const N: usize> Sums<V, N> {
    #[inline(always)]
    pub fn of(values: &Line<N>) -> Self {
        let mut sums = [V::splat(0.0); N];
        for at in 0..N {
            sums[at] = V::load(&values[at]);
        }
        Sums(sums)
    }

    #[inline(always)]
    pub fn add(&mut self, weights: &Line<N>, input: f32) {
        let input = V::splat(input);
        for at in 0..N {
            self.0[at] = self.0[at].plus_product(V::load(&weights[at]), input);
        }
    }

    /// Stores them after a ReLU, and returns a bit for each that is then not zero.
    #[inline(always)]
    pub fn activate(self, into: &mut Line<N>) -> u64 {
        let mut active = 0;
        for at in 0..N {
            into[at] = self.0[at].relu().values();
            active |= u64::from(self.0[at].positive()) << (LANES * at);
        }
        active
    }

    /// The dot product of the sums, after a ReLU, with some weights.
    #[inline(always)]
    pub fn weigh(self, weights: Self) -> f32 {
        let mut products = V::splat(0.0);
        for at in 0..N {
            products = products.plus_product(self.0[at].relu(), weights.0[at]);
        }
        products.sum()
    }
}

impl<V: Vector> Sums<V, 4> {
    /// As [`Self::add`], for weights in bfloat16.
    #[inline(always)]
    pub fn add_packed(&mut self, [first, second]: &Line<2>, input: f32) {
        let ([a, b], [c, d], input) = (V::unpack(first), V::unpack(second), V::splat(input));
        let [w, x, y, z] = self.0;
        self.0 = [
            w.plus_product(a, input),
            x.plus_product(b, input),
            y.plus_product(c, input),
            z.plus_product(d, input),
        ];
    }

    /// As [`Self::of`], likewise.
    #[inline(always)]
    pub fn of_packed([first, second]: &Line<2>) -> Self {
        let ([a, b], [c, d]) = (V::unpack(first), V::unpack(second));
        Sums([a, b, c, d])
    }
}

/// Two vectors' numbers, each rounded to the nearest bfloat16, as [`Vector::unpack`] takes them.
pub(crate) fn pack([low, high]: &Line<2>) -> [f32; LANES] {
    let rounded = |value: f32| (value.to_bits() + 0x7FFF + (value.to_bits() >> 16 & 1)) >> 16;
    std::array::from_fn(|lane| f32::from_bits(rounded(high[lane]) << 16 | rounded(low[lane])))
}
