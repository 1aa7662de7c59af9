//! Observations by AVX-512. A side's list of cards is built in registers, with no branch, which matters since
//! the piles' lengths cannot be predicted.

use std::arch::x86_64::*;
use std::mem::transmute;
use weiss_rules::ids::{Card, Seat, SideSet};
use weiss_rules::observation::tokens::Tokens;
use weiss_rules::observation::*;
use weiss_rules::program::Zone;
use weiss_rules::{Game, Setup};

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
    /// An observation need not be aligned.
    #[repr(C, packed)]
    struct Line(__m512i);

    // Volatile stores are not turned into a call of `memset`, which takes several times as long.
    let lines = std::ptr::from_mut(into).cast::<Line>();
    for line in 0..size_of::<Observation<T>>() / size_of::<Line>() {
        // SAFETY: an observation is a whole number of lines, and zeros are valid cells.
        unsafe { lines.add(line).write_volatile(Line(_mm512_setzero_si512())) }
    }
    game.observe_with(setup, viewer, visibility, into, List::new)
}

/// As [`observe`], for layout 2.
#[target_feature(enable = "avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512bitalg,bmi1,bmi2,popcnt")]
pub fn tokenize(game: &Game, setup: Setup, viewer: Seat, visibility: Visibility, into: &mut Tokens) {
    game.tokenize_with(setup, viewer, visibility, into, List::new)
}

/// A vector whose byte number `$index` is `$byte`.
macro_rules! bytes {
    (|$index:ident| $byte:expr) => {{
        let (mut bytes, mut $index) = ([0u8; 64], 0);
        while $index < 64 {
            bytes[$index] = $byte as u8;
            $index += 1;
        }
        // SAFETY: any 64 bytes are a vector.
        unsafe { transmute::<[u8; 64], __m512i>(bytes) }
    }};
}

const INDICES: __m512i = bytes!(|index| index);
const DEPTHS: __m512i = bytes!(|index| index + 1);

/// A byte an entry. One is made only in those two functions, so that it exists shows that the features are there.
#[derive(Clone, Copy)]
struct List {
    cards: __m512i,
    places: __m512i,
    depths: __m512i,
    len: u32,
}

impl List {
    #[inline(always)]
    fn new() -> List {
        let blank = const { bytes!(|_index| 0) };
        List { cards: blank, places: blank, depths: blank, len: 0 }
    }

    /// Makes room for so many more entries of this place, and returns a mask of them.
    #[inline(always)]
    fn extend(&mut self, count: usize, place: i16) -> u64 {
        // SAFETY: the features are there.
        unsafe {
            let room = _bzhi_u64(u64::MAX, count as u32).wrapping_shl(self.len);
            (self.places, self.len) =
                (_mm512_mask_set1_epi8(self.places, room, place as i8), self.len + count as u32);
            room
        }
    }

    #[inline(always)]
    fn load(&self, pile: Pile) -> __m512i {
        let cards = pile.cards();
        // SAFETY: the features are there, a card is a byte, and the mask keeps to the slice.
        unsafe { _mm512_maskz_loadu_epi8(_bzhi_u64(u64::MAX, cards.len() as u32), cards.as_ptr().cast()) }
    }
}

impl CardList for List {
    #[inline(always)]
    fn add(&mut self, wanted: bool, card: Card, place: i16, depth: usize) {
        let room = self.extend(wanted.into(), place);
        // SAFETY: the features are there.
        unsafe {
            self.cards = _mm512_mask_set1_epi8(self.cards, room, card.index() as i8);
            self.depths = _mm512_mask_set1_epi8(self.depths, room, depth as i8);
        }
    }

    #[inline(always)]
    fn unordered(&mut self, cards: SideSet, place: i16, detail: u8) {
        let room = self.extend(cards.len(), place);
        // SAFETY: the features are there.
        unsafe {
            self.cards =
                _mm512_mask_expand_epi8(self.cards, room, _mm512_maskz_compress_epi8(cards.0, INDICES));
            self.depths = _mm512_mask_set1_epi8(self.depths, room, detail.cast_signed());
        }
    }

    #[inline(always)]
    fn hand(&mut self, pile: Pile) {
        self.extend(pile.count(), place_of(Zone::Hand));
        self.cards = self.load(pile);
    }

    #[inline(always)]
    fn whole(&mut self, pile: Pile, place: i16) {
        let room = self.extend(pile.count(), place);
        // SAFETY: the features are there.
        unsafe {
            let heights = _mm512_sub_epi8(_mm512_set1_epi8(self.len as i8), DEPTHS);
            self.cards = _mm512_mask_permutexvar_epi8(self.cards, room, heights, self.load(pile));
            self.depths = _mm512_mask_expand_epi8(self.depths, room, DEPTHS);
        }
    }

    #[inline(always)]
    fn part(&mut self, pile: Pile, cards: SideSet, place: i16) {
        let room = self.extend(cards.len(), place);
        // SAFETY: the features are there. The blank lanes come after the pile's own, so none of them gets room.
        unsafe {
            let heights = _mm512_sub_epi8(_mm512_set1_epi8(pile.count() as i8), DEPTHS);
            let top_first = _mm512_permutexvar_epi8(heights, self.load(pile));
            let chosen = _mm512_bitshuffle_epi64_mask(_mm512_set1_epi64(cards.0.cast_signed()), top_first);
            self.cards =
                _mm512_mask_expand_epi8(self.cards, room, _mm512_maskz_compress_epi8(chosen, top_first));
            self.depths =
                _mm512_mask_expand_epi8(self.depths, room, _mm512_maskz_compress_epi8(chosen, DEPTHS));
        }
    }

    #[inline(always)]
    fn finish<T: Cell, P: Small>(&mut self, ids: &[u16; 64], into: ListCells<T, P>) -> usize {
        // SAFETY: the features are there, and any bytes are both a vector and an array of integers.
        let (cards, places, depths) = unsafe {
            let ([low, high], listed) =
                (transmute::<[u16; 64], [__m512i; 2]>(*ids), _bzhi_u64(u64::MAX, self.len));
            let halves = transmute::<__m512i, [__m256i; 2]>(self.cards);
            let look_up = |half: usize| {
                _mm512_maskz_permutex2var_epi16(
                    (listed >> (32 * half)) as u32,
                    low,
                    _mm512_cvtepu8_epi16(halves[half]),
                    high,
                )
            };
            let bytes = |vector| transmute::<__m512i, [u8; 64]>(vector);
            (
                transmute::<[__m512i; 2], [i16; 64]>([look_up(0), look_up(1)]),
                bytes(self.places),
                bytes(self.depths),
            )
        };
        *into.cards = std::array::from_fn(|at| cards[at].into());
        *into.places = std::array::from_fn(|at| places[at].into());
        *into.depths = std::array::from_fn(|at| depths[at].into());
        self.len as usize
    }
}
