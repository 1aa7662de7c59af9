//! The network's vectors in the registers of AVX2 and AVX-512.
//!
//! These types are named only by the two functions here, which can be called only if the processor has their instructions.
//! That is what makes each intrinsic safe to use.

use std::arch::x86_64::*;
use weiss_network::{Evaluation, LANES, Network, Vector};

const HIGH_HALF: i32 = -1 << 16;

#[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]
pub fn evaluate_by_avx2(network: &Network, evaluation: Evaluation) -> f32 {
    network.evaluate::<Avx2>(evaluation)
}

#[target_feature(enable = "avx512bw,avx512vl,bmi1,bmi2,popcnt")]
pub fn evaluate_by_avx512(network: &Network, evaluation: Evaluation) -> f32 {
    network.evaluate::<Avx512>(evaluation)
}

#[derive(Clone, Copy)]
struct Avx2([__m256; 2]);

impl Vector for Avx2 {
    #[inline(always)]
    fn unpack(pairs: &[f32; LANES]) -> [Self; 2] {
        let [first, second] = Self::load(pairs).0;
        // SAFETY: see the module's heading.
        unsafe {
            let low = [
                _mm256_slli_epi32::<16>(_mm256_castps_si256(first)),
                _mm256_slli_epi32::<16>(_mm256_castps_si256(second)),
            ];
            let mask = _mm256_castsi256_ps(_mm256_set1_epi32(HIGH_HALF));
            [
                Avx2([_mm256_castsi256_ps(low[0]), _mm256_castsi256_ps(low[1])]),
                Avx2([_mm256_and_ps(first, mask), _mm256_and_ps(second, mask)]),
            ]
        }
    }

    #[inline(always)]
    fn load(values: &[f32; LANES]) -> Self {
        // SAFETY: see the module's heading. The numbers are there to be read.
        unsafe { Avx2([_mm256_loadu_ps(values.as_ptr()), _mm256_loadu_ps(values[8..].as_ptr())]) }
    }

    #[inline(always)]
    fn values(self) -> [f32; LANES] {
        // SAFETY: any bits are numbers.
        unsafe { std::mem::transmute(self.0) }
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: see the module's heading.
        Avx2([unsafe { _mm256_set1_ps(value) }; 2])
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        // SAFETY: see the module's heading.
        unsafe { Avx2([_mm256_add_ps(self.0[0], other.0[0]), _mm256_add_ps(self.0[1], other.0[1])]) }
    }

    #[inline(always)]
    fn plus_product(self, left: Self, right: Self) -> Self {
        // SAFETY: see the module's heading.
        unsafe {
            Avx2([
                _mm256_fmadd_ps(left.0[0], right.0[0], self.0[0]),
                _mm256_fmadd_ps(left.0[1], right.0[1], self.0[1]),
            ])
        }
    }

    #[inline(always)]
    fn relu(self) -> Self {
        let zero = Self::splat(0.0).0[0];
        // SAFETY: see the module's heading.
        unsafe { Avx2([_mm256_max_ps(self.0[0], zero), _mm256_max_ps(self.0[1], zero)]) }
    }

    #[inline(always)]
    fn positive(self) -> u16 {
        let zero = Self::splat(0.0).0[0];
        // SAFETY: see the module's heading.
        unsafe {
            let low = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_GT_OQ>(self.0[0], zero));
            (low | _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_GT_OQ>(self.0[1], zero)) << 8) as u16
        }
    }

    #[inline(always)]
    fn sum(self) -> f32 {
        // SAFETY: see the module's heading.
        unsafe {
            let eight = _mm256_add_ps(self.0[0], self.0[1]);
            let four = _mm_add_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps::<1>(eight));
            let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
        }
    }
}

#[derive(Clone, Copy)]
struct Avx512(__m512);

impl Vector for Avx512 {
    const IS_ROOMY: bool = true;

    #[inline(always)]
    fn unpack(pairs: &[f32; LANES]) -> [Self; 2] {
        // SAFETY: see the module's heading.
        unsafe {
            let bits = _mm512_castps_si512(Self::load(pairs).0);
            let high = _mm512_and_si512(bits, _mm512_set1_epi32(HIGH_HALF));
            [Avx512(_mm512_castsi512_ps(_mm512_slli_epi32::<16>(bits))), Avx512(_mm512_castsi512_ps(high))]
        }
    }

    #[inline(always)]
    fn load(values: &[f32; LANES]) -> Self {
        // SAFETY: see the module's heading. The numbers are there to be read.
        Avx512(unsafe { _mm512_loadu_ps(values.as_ptr()) })
    }

    #[inline(always)]
    fn values(self) -> [f32; LANES] {
        // SAFETY: any bits are numbers.
        unsafe { std::mem::transmute(self.0) }
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: see the module's heading.
        Avx512(unsafe { _mm512_set1_ps(value) })
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        // SAFETY: see the module's heading.
        Avx512(unsafe { _mm512_add_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn plus_product(self, left: Self, right: Self) -> Self {
        // SAFETY: see the module's heading.
        Avx512(unsafe { _mm512_fmadd_ps(left.0, right.0, self.0) })
    }

    #[inline(always)]
    fn relu(self) -> Self {
        // SAFETY: see the module's heading.
        Avx512(unsafe { _mm512_max_ps(self.0, _mm512_setzero_ps()) })
    }

    #[inline(always)]
    fn positive(self) -> u16 {
        // SAFETY: see the module's heading.
        unsafe { _mm512_cmp_ps_mask::<_CMP_GT_OQ>(self.0, _mm512_setzero_ps()) }
    }

    #[inline(always)]
    fn sum(self) -> f32 {
        Avx2::load(&self.values()).sum()
    }
}
