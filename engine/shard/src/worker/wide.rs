//! Observations by AVX-512, where the processor has it. A side's list of cards is built in three registers, with
//! no branch, which matters since the piles' lengths cannot be predicted.

use weiss_rules::action::ActionId;
use weiss_rules::bots::Policy;
use weiss_rules::ids::Seat;
use weiss_rules::observation::{Cell, Observation, Visibility};
use weiss_rules::{Game, Setup};

/// Turns it off, for tests that compare the two ways.
const VARIABLE: &str = "WEISS_TEST_NARROW";

/// Writes observations the fastest way that this processor has.
#[derive(Clone, Copy)]
pub struct Camera {
    is_wide: bool,
}

impl Camera {
    pub fn detect() -> Camera {
        #[cfg(target_arch = "x86_64")]
        let has_features = x86::is_supported();
        #[cfg(not(target_arch = "x86_64"))]
        let has_features = false;
        Camera { is_wide: has_features && std::env::var_os(VARIABLE).is_none() }
    }

    /// As [`Game::observe`].
    #[inline]
    pub fn observe<T: Cell>(
        self,
        game: &Game,
        setup: Setup,
        viewer: Seat,
        visibility: Visibility,
        into: &mut Observation<T>,
    ) -> u32 {
        if self.is_wide {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` has found the features.
            return unsafe { x86::observe(game, setup, viewer, visibility, into) };
        }
        game.observe(setup, viewer, visibility, into)
    }

    /// As [`Policy::choose_by`].
    #[inline(always)]
    pub fn choose(self, policy: Policy, game: &Game, setup: Setup, seed: u64) -> ActionId {
        policy.choose_by(game, setup, seed, |seat, into| {
            _ = self.observe(game, setup, seat, Visibility::Public, into)
        })
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{Cell, Game, Observation, Seat, Setup, Visibility};
    use std::arch::x86_64::*;
    use std::mem::transmute;
    use weiss_rules::ids::{Card, DECK_SIZE};
    use weiss_rules::observation::{Column, Lister, SideSection};

    pub fn is_supported() -> bool {
        is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
    }

    #[target_feature(enable = "avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512bitalg,bmi1,bmi2,popcnt")]
    pub fn observe<T: Cell>(
        game: &Game,
        setup: Setup,
        viewer: Seat,
        visibility: Visibility,
        into: &mut Observation<T>,
    ) -> u32 {
        let blank = _mm512_setzero_si512();
        game.observe_with(
            setup,
            viewer,
            visibility,
            into,
            Wide { cards: blank, places: blank, depths: blank, len: 0 },
        )
    }

    /// A byte an entry. One is made only in `observe`, so that it exists shows that the features are there.
    #[derive(Clone, Copy)]
    struct Wide {
        cards: __m512i,
        places: __m512i,
        depths: __m512i,
        len: u32,
    }

    /// Each byte's own index, plus `start`.
    const fn counting(start: u8) -> __m512i {
        let (mut bytes, mut index) = ([0; 64], 0);
        while index < 64 {
            bytes[index as usize] = start + index;
            index += 1;
        }
        // SAFETY: any 64 bytes are a vector.
        unsafe { transmute::<[u8; 64], __m512i>(bytes) }
    }

    const INDICES: __m512i = counting(0);
    const DEPTHS: __m512i = counting(1);

    impl Wide {
        /// The pile's cards, and a mask of as many.
        #[inline(always)]
        fn load(self, pile: &[Card]) -> (__m512i, u64) {
            // SAFETY: the features are there. A card is one byte, and the mask keeps the load within the slice.
            unsafe {
                let mask = _bzhi_u64(u64::MAX, pile.len() as u32);
                (_mm512_maskz_loadu_epi8(mask, pile.as_ptr().cast()), mask)
            }
        }

        #[inline(always)]
        fn load_top_first(self, pile: &[Card]) -> (__m512i, u64) {
            let (cards, mask) = self.load(pile);
            // SAFETY: the features are there.
            unsafe {
                (
                    _mm512_permutexvar_epi8(
                        _mm512_sub_epi8(_mm512_set1_epi8(pile.len() as i8), DEPTHS),
                        cards,
                    ),
                    mask,
                )
            }
        }

        /// Adds the first `count` of these. The rest land past the list's end.
        #[inline(always)]
        fn append(&mut self, cards: __m512i, depths: Option<__m512i>, count: u32, place: i16) {
            // SAFETY: the features are there.
            unsafe {
                let (rest, from) =
                    (u64::MAX << (self.len & 63), _mm512_sub_epi8(INDICES, _mm512_set1_epi8(self.len as i8)));
                self.cards = _mm512_mask_permutexvar_epi8(self.cards, rest, from, cards);
                self.places = _mm512_mask_set1_epi8(self.places, rest, place as i8);
                self.depths = match depths {
                    Some(depths) => _mm512_mask_permutexvar_epi8(self.depths, rest, from, depths),
                    None => _mm512_maskz_mov_epi8(!rest, self.depths),
                };
            }
            self.len += count;
        }

        /// Writes the bytes that `mask` keeps, or with a column their numbers in it, and zeros for the rest.
        #[inline(always)]
        fn store<T: Cell>(
            self,
            bytes: __m512i,
            mask: u64,
            column: Option<&Column>,
            into: &mut [T; DECK_SIZE],
        ) {
            // SAFETY: the features are there, and two vectors and 64 words are the same 128 bytes.
            let words = unsafe {
                let mut halves = [
                    _mm512_cvtepu8_epi16(_mm512_castsi512_si256(bytes)),
                    _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64::<1>(bytes)),
                ];
                for (half, mask) in halves.iter_mut().zip([mask as u32, (mask >> 32) as u32]) {
                    *half = match column {
                        Some(&column) => {
                            let [low, high] = transmute::<Column, [__m512i; 2]>(column);
                            _mm512_maskz_permutex2var_epi16(mask, low, *half, high)
                        }
                        None => _mm512_maskz_mov_epi16(mask, *half),
                    };
                }
                transmute::<[__m512i; 2], [i16; 64]>(halves)
            };
            for (cell, &word) in into.iter_mut().zip(&words) {
                *cell = T::from(word);
            }
        }
    }

    impl Lister for Wide {
        #[inline(always)]
        fn add<T: Cell>(&mut self, _: &Column, _: &mut SideSection<T>, card: Card, place: i16, depth: usize) {
            // SAFETY: the features are there.
            unsafe {
                self.append(
                    _mm512_set1_epi8(card.index() as i8),
                    Some(_mm512_set1_epi8(depth as i8)),
                    1,
                    place,
                )
            }
        }

        #[inline(always)]
        fn unordered<T: Cell>(&mut self, _: &Column, _: &mut SideSection<T>, cards: u64, place: i16) {
            // SAFETY: the features are there.
            self.append(
                unsafe { _mm512_maskz_compress_epi8(cards, INDICES) },
                None,
                cards.count_ones(),
                place,
            );
        }

        #[inline(always)]
        fn whole<T: Cell>(&mut self, _: &Column, _: &mut SideSection<T>, pile: &[Card], place: i16) {
            self.append(self.load_top_first(pile).0, Some(DEPTHS), pile.len() as u32, place);
        }

        #[inline(always)]
        fn part<T: Cell>(
            &mut self,
            _: &Column,
            _: &mut SideSection<T>,
            pile: &[Card],
            cards: u64,
            place: i16,
        ) {
            let (pile, mask) = self.load_top_first(pile);
            // SAFETY: the features are there.
            unsafe {
                let chosen =
                    _mm512_mask_bitshuffle_epi64_mask(mask, _mm512_set1_epi64(cards.cast_signed()), pile);
                let (pile, depths) =
                    (_mm512_maskz_compress_epi8(chosen, pile), _mm512_maskz_compress_epi8(chosen, DEPTHS));
                self.append(pile, Some(depths), cards.count_ones(), place);
            }
        }

        #[inline(always)]
        fn finish<T: Cell>(self, ids: &Column, into: &mut SideSection<T>) {
            let mask = !(u64::MAX << (self.len & 63));
            self.store(self.cards, mask, Some(ids), &mut into.cards);
            self.store(self.places, mask, None, &mut into.places);
            self.store(self.depths, mask, None, &mut into.depths);
        }

        #[inline(always)]
        fn look_up<T: Cell>(self, column: &Column, pile: &[Card], into: &mut [T; DECK_SIZE]) {
            let (cards, mask) = self.load(pile);
            self.store(cards, mask, Some(column), into);
        }
    }
}
