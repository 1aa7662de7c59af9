//! Observations by AVX-512. A side's stage and its list of cards are built in registers, with no branch, which
//! matters since the piles' lengths cannot be predicted.

use std::arch::x86_64::*;
use std::mem::{offset_of, transmute};
use weiss_rules::catalog::{Catalog, Matchup};
use weiss_rules::ids::{Card, DECK_SIZE, Seat, SideSet};
use weiss_rules::observation::tokens::Tokens;
use weiss_rules::observation::*;
use weiss_rules::program::Zone;
use weiss_rules::settings::Settings;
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

/// The setup comes in parts, which stay in registers.
#[target_feature(enable = "avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512bitalg,bmi1,bmi2,popcnt")]
pub fn observe<T: Cell>(
    game: &Game,
    catalog: &Catalog,
    matchup: &Matchup,
    settings: &Settings,
    viewer: Seat,
    visibility: Visibility,
    into: &mut Observation<T>,
) -> u32 {
    game.observe_with(Setup { catalog, matchup, settings }, viewer, visibility, into, Wide(()))
}

/// As [`observe`], for layout 2.
#[target_feature(enable = "avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512bitalg,bmi1,bmi2,popcnt")]
pub fn tokenize(game: &Game, setup: Setup, viewer: Seat, visibility: Visibility, into: &mut Tokens) {
    game.tokenize_with(setup, viewer, visibility, into, Wide(()))
}

/// One is made only in those two, so that it exists shows that the features are there.
#[derive(Clone, Copy)]
struct Wide(());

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

/// The stage's fields are written as two vectors of 16-bit lanes, in groups of five. These are the groups, in the
/// order of the fields: of the first vector, and of the second. The last of them is stored apart.
mod group {
    pub const CARD: usize = 0;
    pub const STATE: usize = 1;
    pub const POWER: usize = 2;
    pub const SOUL: usize = 3;
    pub const LEVEL: usize = 4;

    pub const FLAGS: usize = 0;
    pub const THIS_TURN: usize = 1;
    pub const FROM_HAND: usize = 2;
    pub const MORE_FLAGS: usize = 3;
}

const _: () = {
    type Side = SideSection<u8>;
    let (first, second) = (offset_of!(Side, stage_card), offset_of!(Side, stage_flags));
    assert!(
        offset_of!(Side, stage_state) == first + 5 * group::STATE
            && offset_of!(Side, stage_power) == first + 5 * group::POWER
    );
    assert!(
        offset_of!(Side, stage_soul) == first + 5 * group::SOUL
            && offset_of!(Side, stage_level) == first + 5 * group::LEVEL
    );
    assert!(offset_of!(Side, stage_power_this_turn) == second + 5 * group::THIS_TURN);
    assert!(offset_of!(Side, stage_from_hand) == second + 5 * group::FROM_HAND && size_of::<Delta>() == 16);
};

const fn lanes(group: usize) -> u32 {
    0b11111 << (5 * group)
}

/// Where a byte of a vector of groups lies among five deltas, if each group takes 2 bytes from its offset in a delta.
const fn source(byte: usize, offsets: [usize; 7]) -> usize {
    let lane = byte / 2;
    lane % 5 * size_of::<Delta>() + offsets[lane / 5] + byte % 2
}

/// The level and the higher flags come with a neighbouring byte, and are shifted into place.
const FIRST_SOURCES: __m512i = bytes!(|byte| source(
    byte,
    [0, 0, offset_of!(Delta, power), offset_of!(Delta, soul), offset_of!(Delta, level) - 1, 0, 0]
));
const SECOND_SOURCES: __m512i = bytes!(|byte| source(
    byte,
    [offset_of!(Delta, flags), offset_of!(Delta, power_this_turn), 0, offset_of!(Delta, flags) + 1, 0, 0, 0]
));
const SLOT_OF_BYTE: __m512i = bytes!(|byte| byte % 5);

impl Wide {
    #[inline(always)]
    fn load(self, pile: &Pile) -> __m512i {
        // SAFETY: a pile is 64 bytes.
        unsafe { transmute::<Pile, __m512i>(*pile) }
    }

    /// The low half of the bytes, or the high one, as 16-bit lanes.
    #[inline(always)]
    fn widen(self, bytes: __m512i, high: bool) -> __m512i {
        // SAFETY: the features are there.
        unsafe {
            _mm512_cvtepu8_epi16(if high {
                _mm512_extracti64x4_epi64::<1>(bytes)
            } else {
                _mm512_castsi512_si256(bytes)
            })
        }
    }

    /// The cards' numbers in the column, and 0 outside `mask`.
    #[inline(always)]
    fn numbers(self, column: &Column, cards: __m512i, mask: u32) -> __m512i {
        // SAFETY: the features are there, and a column is two vectors.
        unsafe {
            let [low, high] = transmute::<Column, [__m512i; 2]>(*column);
            _mm512_maskz_permutex2var_epi16(mask, low, cards, high)
        }
    }

    /// Writes the lanes of `mask`, lane 0 being for the cell at `start`.
    ///
    /// # Safety
    /// The cells of those lanes may be written.
    #[inline(always)]
    unsafe fn store<T>(self, start: *mut T, words: __m512i, mask: u32) {
        assert!(size_of::<T>() == 2 || size_of::<T>() == 4);
        // SAFETY: the caller's promise. The features are there, and a cell is an `i16` or an `i32`.
        unsafe {
            if size_of::<T>() == 2 {
                return _mm512_mask_storeu_epi16(start.cast(), mask, words);
            }
            let [low, high] = transmute::<__m512i, [__m256i; 2]>(words);
            _mm512_mask_storeu_epi32(start.cast(), mask as u16, _mm512_cvtepi16_epi32(low));
            _mm512_mask_storeu_epi32(
                start.wrapping_add(16).cast(),
                (mask >> 16) as u16,
                _mm512_cvtepi16_epi32(high),
            );
        }
    }

    #[inline(always)]
    fn store_half<T: Small>(self, into: &mut [T; DECK_SIZE], high: bool, words: __m512i) {
        let (start, mask) = if high { (32, (1 << (DECK_SIZE - 32)) - 1) } else { (0, u32::MAX) };
        // SAFETY: the mask keeps to the array.
        unsafe { self.store(into.as_mut_ptr().wrapping_add(start), words, mask) }
    }
}

impl CardWriter for Wide {
    /// The compiler would call `memset`, which takes several times as long.
    #[inline(always)]
    fn clear<T: Cell>(self, into: &mut Observation<T>) {
        // SAFETY: the features are there. An observation is a whole number of vectors, and zeros are valid cells.
        unsafe {
            std::arch::asm!(
                "vpxor xmm0, xmm0, xmm0",
                ".set weiss_offset, 0",
                ".rept {vectors}",
                "vmovdqu64 [{start} + weiss_offset], zmm0",
                ".set weiss_offset, weiss_offset + 64",
                ".endr",
                start = in(reg) into,
                vectors = const size_of::<Observation<T>>() / 64,
                out("xmm0") _,
                options(nostack, preserves_flags),
            );
        }
    }

    #[inline(always)]
    fn stage<T: Cell>(self, printed: &Columns, stage: Stage, into: &mut SideSection<T>) -> bool {
        // SAFETY: the features are there, a card is a byte, and a delta is 16 bytes with no padding. The lanes that
        // are stored are those of the fields that the groups stand for.
        unsafe {
            let delta = |slot: usize| transmute::<Delta, __m128i>(*stage.deltas[slot]);
            let (four, fifth) = (
                transmute::<[__m128i; 4], __m512i>([delta(0), delta(1), delta(2), delta(3)]),
                _mm512_zextsi128_si512(delta(4)),
            );
            let cards = _mm512_zextsi128_si512(_mm_maskz_loadu_epi8(0b11111, stage.cards.as_ptr().cast()));
            let bytes = _mm512_permutexvar_epi8(SLOT_OF_BYTE, cards);
            let among = |set: SideSet, group| {
                _mm512_mask_bitshuffle_epi64_mask(
                    lanes(group).into(),
                    _mm512_set1_epi64(set.0.cast_signed()),
                    bytes,
                ) as u32
            };
            let number = |column, group| self.numbers(column, self.widen(bytes, false), lanes(group));
            let (one, powers) = (_mm512_set1_epi16(1), number(&printed.powers, group::POWER));

            let mut first = _mm512_permutex2var_epi8(four, FIRST_SOURCES, fifth);
            first =
                _mm512_maskz_mov_epi16(lanes(group::POWER) | lanes(group::SOUL) | lanes(group::LEVEL), first);
            first = _mm512_mask_srai_epi16::<8>(first, lanes(group::LEVEL), first);
            for part in [
                number(&printed.ids, group::CARD),
                powers,
                number(&printed.souls, group::SOUL),
                number(&printed.levels, group::LEVEL),
            ] {
                first = _mm512_add_epi16(first, part);
            }
            for set in [stage.occupied, stage.rested | stage.reversed, stage.reversed] {
                first = _mm512_mask_add_epi16(first, among(set, group::STATE), first, one);
            }

            let mut second = _mm512_permutex2var_epi8(four, SECOND_SOURCES, fifth);
            second = _mm512_mask_mov_epi16(
                second,
                lanes(group::FLAGS),
                _mm512_and_si512(second, _mm512_set1_epi16(i16::MAX)),
            );
            second =
                _mm512_mask_srli_epi16::<{ FLAGS_PER_CELL - 8 }>(second, lanes(group::MORE_FLAGS), second);
            second = _mm512_mask_mov_epi16(
                second,
                lanes(group::FROM_HAND),
                _mm512_maskz_mov_epi16(among(stage.from_hand, group::FROM_HAND), one),
            );

            let cells = std::ptr::from_mut(into).cast::<T>();
            self.store(
                cells.add(offset_of!(SideSection<u8>, stage_card)),
                first,
                (1 << (5 * (group::LEVEL + 1))) - 1,
            );
            self.store(
                cells.add(offset_of!(SideSection<u8>, stage_flags)),
                second,
                (1 << (5 * group::MORE_FLAGS)) - 1,
            );
            self.store(
                cells.add(offset_of!(SideSection<u8>, stage_more_flags) - 5 * group::MORE_FLAGS),
                second,
                lanes(group::MORE_FLAGS),
            );

            // A delta's two powers are its first two 32-bit lanes.
            let sizes = _mm512_or_si512(_mm512_abs_epi32(four), _mm512_abs_epi32(fifth));
            _mm512_mask_cmpge_epu32_mask(0x3333, sizes, _mm512_set1_epi32(MODEST_POWER.into())) == 0
                && _mm512_cmpge_epi16_mask(powers, _mm512_set1_epi16(MODEST_POWER)) == 0
        }
    }

    #[inline(always)]
    fn hand<T: Cell>(self, printed: &Columns, (pile, len): (&Pile, usize), into: &mut HandSection<T>) {
        let (cards, held) = (self.load(pile), !u64::MAX.wrapping_shl(len as u32));
        for (column, cells) in [
            (&printed.ids, &mut into.card),
            (&printed.levels, &mut into.level),
            (&printed.costs, &mut into.cost),
        ] {
            self.store_half(cells, false, self.numbers(column, self.widen(cards, false), held as u32));
            if len > 32 {
                self.store_half(
                    cells,
                    true,
                    self.numbers(column, self.widen(cards, true), (held >> 32) as u32),
                );
            }
        }
    }

    #[inline(always)]
    fn list(self, ids: &Column) -> impl ListWriter {
        // SAFETY: the features are there.
        let blank = unsafe { _mm512_setzero_si512() };
        List { writer: self, ids, cards: blank, places: blank, depths: blank, len: 0 }
    }
}

/// A byte an entry.
struct List<'a> {
    writer: Wide,
    ids: &'a Column,
    cards: __m512i,
    places: __m512i,
    depths: __m512i,
    len: u32,
}

impl List<'_> {
    /// Makes room for so many more entries of this place, and returns a mask of them.
    #[inline(always)]
    fn extend(&mut self, count: u32, place: i16) -> u64 {
        // SAFETY: the features are there.
        unsafe {
            let room = _bzhi_u64(u64::MAX, count).wrapping_shl(self.len);
            (self.places, self.len) =
                (_mm512_mask_set1_epi8(self.places, room, place as i8), self.len + count);
            room
        }
    }
}

impl ListWriter for List<'_> {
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
    fn unordered(&mut self, cards: SideSet, place: i16) {
        let room = self.extend(cards.len() as u32, place);
        // SAFETY: the features are there.
        self.cards = unsafe {
            _mm512_mask_expand_epi8(self.cards, room, _mm512_maskz_compress_epi8(cards.0, INDICES))
        };
    }

    #[inline(always)]
    fn unseen(&mut self, cards: SideSet, piles: u8) {
        let before = self.len;
        self.unordered(cards, UNSEEN);
        // SAFETY: the features are there.
        unsafe {
            let room = _bzhi_u64(u64::MAX.wrapping_shl(before), self.len);
            self.depths = _mm512_mask_set1_epi8(self.depths, room, piles.cast_signed());
        }
    }

    #[inline(always)]
    fn hand(&mut self, (pile, len): (&Pile, usize)) {
        let room = self.extend(len as u32, place_of(Zone::Hand));
        // SAFETY: the features are there.
        self.cards = unsafe { _mm512_mask_expand_epi8(self.cards, room, self.writer.load(pile)) };
    }

    #[inline(always)]
    fn whole(&mut self, (pile, len): (&Pile, usize), place: i16) {
        let room = self.extend(len as u32, place);
        // SAFETY: the features are there.
        unsafe {
            let heights = _mm512_sub_epi8(_mm512_set1_epi8(self.len as i8), DEPTHS);
            self.cards = _mm512_mask_permutexvar_epi8(self.cards, room, heights, self.writer.load(pile));
            self.depths = _mm512_mask_expand_epi8(self.depths, room, DEPTHS);
        }
    }

    #[inline(always)]
    fn part(&mut self, (pile, len): (&Pile, usize), cards: SideSet, place: i16) {
        let room = self.extend(cards.len() as u32, place);
        // SAFETY: the features are there. Stale cards come after the pile's own, so none of them gets room.
        unsafe {
            let top_first = _mm512_permutexvar_epi8(
                _mm512_sub_epi8(_mm512_set1_epi8(len as i8), DEPTHS),
                self.writer.load(pile),
            );
            let chosen = _mm512_bitshuffle_epi64_mask(_mm512_set1_epi64(cards.0.cast_signed()), top_first);
            self.cards =
                _mm512_mask_expand_epi8(self.cards, room, _mm512_maskz_compress_epi8(chosen, top_first));
            self.depths =
                _mm512_mask_expand_epi8(self.depths, room, _mm512_maskz_compress_epi8(chosen, DEPTHS));
        }
    }

    #[inline(always)]
    fn finish<T: Cell, P: Small>(&mut self, into: ListCells<T, P>) -> usize {
        let (listed, writer) = (!u64::MAX.wrapping_shl(self.len), self.writer);
        for (high, mask) in [(false, listed as u32), (true, (listed >> 32) as u32)] {
            writer.store_half(
                into.cards,
                high,
                writer.numbers(self.ids, writer.widen(self.cards, high), mask),
            );
        }
        for (cells, bytes) in [(into.places, self.places), (into.depths, self.depths)] {
            if size_of::<P>() == 1 {
                // SAFETY: the features are there, and the mask keeps to the array.
                unsafe { _mm512_mask_storeu_epi8(cells.as_mut_ptr().cast(), (1 << DECK_SIZE) - 1, bytes) }
            } else {
                writer.store_half(cells, false, writer.widen(bytes, false));
                writer.store_half(cells, true, writer.widen(bytes, true));
            }
        }
        self.len as usize
    }
}
