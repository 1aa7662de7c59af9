//! Observations by AVX2. Cards are looked up and written eight at a time, so most piles take no loop.

use std::arch::x86_64::*;
use std::mem::{offset_of, transmute};
use weiss_rules::catalog::{Catalog, Matchup};
use weiss_rules::ids::{Card, DECK_SIZE, Seat, SideSet};
use weiss_rules::observation::tokens::Tokens;
use weiss_rules::observation::*;
use weiss_rules::settings::Settings;
use weiss_rules::{Game, Setup};

pub fn is_supported() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

/// The setup comes in parts, which stay in registers.
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub fn observe<T: Cell>(
    game: &Game,
    catalog: &Catalog,
    matchup: &Matchup,
    settings: &Settings,
    viewer: Seat,
    visibility: Visibility,
    into: &mut Observation<T>,
) -> u32 {
    game.observe_with(Setup { catalog, matchup, settings }, viewer, visibility, into, Avx2(()))
}

/// As [`observe`], for layout 2.
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub fn tokenize(game: &Game, setup: Setup, viewer: Seat, visibility: Visibility, into: &mut Tokens) {
    game.tokenize_with(setup, viewer, visibility, into, Avx2(()))
}

/// One is made only in those two, so that it exists shows that the features are there.
#[derive(Clone, Copy)]
struct Avx2(());

const LANES: usize = 8;

/// Eight 16-bit lanes.
type Words = __m128i;

const fn words(lanes: [i16; LANES]) -> Words {
    // SAFETY: any 16 bytes are a vector.
    unsafe { transmute::<[i16; LANES], Words>(lanes) }
}

/// For each set of lanes, as bits: the shuffle that moves them to the front, and clears the rest.
static PACKINGS: [Words; 1 << LANES] = {
    let (mut table, mut set) = ([words([0; LANES]); _], 0);
    while set < table.len() {
        let (mut sources, mut lane, mut count) = ([-1; LANES], 0, 0);
        while lane < LANES {
            if set >> lane & 1 != 0 {
                (sources[count], count) = (0x0100 + 0x0202 * lane as i16, count + 1);
            }
            lane += 1;
        }
        (table[set], set) = (words(sources), set + 1);
    }
    table
};

#[inline(always)]
fn cells<T: Cell, const N: usize>(lanes: Words) -> [T; N] {
    // SAFETY: a vector is 16 bytes.
    let lanes = unsafe { transmute::<Words, [i16; LANES]>(lanes) };
    std::array::from_fn(|lane| lanes[lane].into())
}

/// The cards from this height on, as the bytes of a word.
#[inline(always)]
fn eight_from(pile: &Pile, height: usize) -> u64 {
    let cards = &pile.0[height.min(pile.0.len() - LANES)..][..LANES];
    // SAFETY: those are eight bytes.
    unsafe { cards.as_ptr().cast::<u64>().read_unaligned() }
}

/// Up to eight cards, a lane each. The other lanes read as 0.
#[derive(Clone, Copy)]
struct Cards {
    indices: Words,
    /// The shuffles that take the cards' numbers from each quarter of a column.
    shuffles: [__m256i; 4],
}

impl Cards {
    /// The first `count` bytes of the word.
    #[inline(always)]
    fn new(_: Avx2, cards: u64, count: usize) -> Cards {
        // SAFETY: the features are there.
        unsafe {
            let cards = cards | !_bzhi_u64(u64::MAX, 8 * count as u32);
            let indices = _mm_cvtepu8_epi16(_mm_cvtsi64_si128((cards & 0x3f3f_3f3f_3f3f_3f3f) as i64));
            let bytes = _mm_add_epi16(_mm_mullo_epi16(indices, words([0x0202; _])), words([0x0100; _]));
            // A shuffle reads 16 bytes, and gives 0 for an offset whose top bit is set.
            let mut offsets = _mm256_set_m128i(_mm_sub_epi8(bytes, _mm_set1_epi8(16)), bytes);
            let mut shuffles = [offsets; 4];
            for shuffle in &mut shuffles {
                *shuffle = _mm256_adds_epu8(offsets, _mm256_set1_epi8(0x70));
                offsets = _mm256_sub_epi8(offsets, _mm256_set1_epi8(32));
            }
            Cards { indices, shuffles }
        }
    }

    #[inline(always)]
    fn numbers(self, column: &Column) -> Words {
        // SAFETY: `new` was shown that the features are there, and a column is four vectors.
        unsafe {
            let mut found = _mm256_setzero_si256();
            for (quarter, shuffle) in
                transmute::<Column, [__m256i; 4]>(*column).into_iter().zip(self.shuffles)
            {
                found = _mm256_or_si256(found, _mm256_shuffle_epi8(quarter, shuffle));
            }
            _mm_or_si128(_mm256_castsi256_si128(found), _mm256_extracti128_si256::<1>(found))
        }
    }

    /// 1 for each card that is in the set.
    #[inline(always)]
    fn among(self, set: SideSet) -> Words {
        // SAFETY: `new` was shown that the features are there.
        unsafe {
            // Each lane's high byte is cleared by the first shuffle.
            let offsets = _mm_or_si128(_mm_srli_epi16::<3>(self.indices), words([i16::MIN; _]));
            let bytes = _mm_shuffle_epi8(_mm_cvtsi64_si128(set.0.cast_signed()), offsets);
            let bits = _mm_shuffle_epi8(_mm_set1_epi64x(0x8040_2010_0804_0201_u64 as i64), self.indices);
            _mm_min_epu16(_mm_and_si128(bytes, bits), words([1; _]))
        }
    }
}

impl Avx2 {
    /// A vector for each 16-bit part of a delta, with a lane for each slot.
    #[inline(always)]
    fn transpose(self, [a, b, c, d, e]: [Words; 5]) -> [Words; LANES] {
        // SAFETY: the features are there.
        unsafe {
            let (zero, mut parts) = (_mm_setzero_si128(), [a; LANES]);
            let halves = [
                [_mm_unpacklo_epi16(a, b), _mm_unpacklo_epi16(c, d), _mm_unpacklo_epi16(e, zero)],
                [_mm_unpackhi_epi16(a, b), _mm_unpackhi_epi16(c, d), _mm_unpackhi_epi16(e, zero)],
            ];
            for (half, [ab, cd, e]) in halves.into_iter().enumerate() {
                let quarters = [
                    [_mm_unpacklo_epi32(ab, cd), _mm_unpacklo_epi32(e, zero)],
                    [_mm_unpackhi_epi32(ab, cd), _mm_unpackhi_epi32(e, zero)],
                ];
                for (quarter, [abcd, e]) in quarters.into_iter().enumerate() {
                    parts[4 * half + 2 * quarter] = _mm_unpacklo_epi64(abcd, e);
                    parts[4 * half + 2 * quarter + 1] = _mm_unpackhi_epi64(abcd, e);
                }
            }
            parts
        }
    }
}

impl CardWriter for Avx2 {
    #[inline(always)]
    fn stage<T: Cell>(self, printed: &Columns, stage: Stage, into: &mut SideSection<T>) -> bool {
        const {
            assert!(offset_of!(Delta, power) == 0 && offset_of!(Delta, power_this_turn) == 4);
            assert!(offset_of!(Delta, soul) == 8 && offset_of!(Delta, level) == 10);
            assert!(offset_of!(Delta, flags) == 12 && FLAGS_PER_CELL == 15);
        }
        // SAFETY: the features are there, a card is a byte, and a delta is 16 bytes with no padding.
        unsafe {
            let [a, b, c, d, e] = transmute::<[Card; 5], [u8; 5]>(*stage.cards);
            let cards = Cards::new(self, u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]), stage.cards.len());
            let deltas = stage.deltas.map(|delta| transmute::<Delta, Words>(*delta));
            let [power, _, this_turn, _, soul, level, flags, high_flags] = self.transpose(deltas);
            let (powers, level) =
                (cards.numbers(&printed.powers), _mm_srai_epi16::<8>(_mm_slli_epi16::<8>(level)));
            let turned =
                _mm_add_epi16(cards.among(stage.rested | stage.reversed), cards.among(stage.reversed));

            into.stage_card = cells(cards.numbers(&printed.ids));
            into.stage_state = cells(_mm_add_epi16(cards.among(stage.occupied), turned));
            into.stage_power = cells(_mm_add_epi16(powers, power));
            into.stage_soul = cells(_mm_add_epi16(cards.numbers(&printed.souls), soul));
            into.stage_level = cells(_mm_add_epi16(cards.numbers(&printed.levels), level));
            into.stage_flags = cells(_mm_and_si128(flags, words([i16::MAX; _])));
            into.stage_power_this_turn = cells(this_turn);
            into.stage_from_hand = cells(cards.among(stage.from_hand));
            into.stage_more_flags =
                cells(_mm_or_si128(_mm_slli_epi16::<1>(high_flags), _mm_srli_epi16::<15>(flags)));

            let mut sizes = _mm_setzero_si128();
            for delta in deltas {
                sizes = _mm_or_si128(sizes, _mm_abs_epi32(delta));
            }
            let great = -i32::from(MODEST_POWER);
            _mm_testz_si128(sizes, _mm_setr_epi32(great, great, 0, 0))
                & _mm_testz_si128(powers, words([-MODEST_POWER; _]))
                != 0
        }
    }

    #[inline(always)]
    fn hand<T: Cell>(self, printed: &Columns, (pile, len): (&Pile, usize), into: &mut HandSection<T>) {
        let mut done = 0;
        while done < len {
            // The last eight cells overlap those before them.
            let start = done.min(DECK_SIZE - LANES);
            let cards = Cards::new(self, eight_from(pile, start), (len - start).min(LANES));
            for (column, row) in [
                (&printed.ids, &mut into.card),
                (&printed.levels, &mut into.level),
                (&printed.costs, &mut into.cost),
            ] {
                row[start..][..LANES].copy_from_slice(&cells::<T, LANES>(cards.numbers(column)));
            }
            done += LANES;
        }
    }

    #[inline(always)]
    fn list(self, ids: &Column) -> impl ListWriter {
        List { writer: self, ids, cards: [0; _], places: [0; _], depths: [0; _], len: 0 }
    }
}

/// Each write runs on past the list's end, and the next one covers that.
struct List<'a> {
    writer: Avx2,
    ids: &'a Column,
    cards: [i16; 64],
    places: [u8; DECK_SIZE + 64],
    depths: [u8; DECK_SIZE + 64],
    len: usize,
}

impl List<'_> {
    /// The entries from here on have this place.
    #[inline(always)]
    fn open(&mut self, place: i16) -> usize {
        let len = self.len.min(DECK_SIZE);
        self.places[len..][..64].fill(place as u8);
        len
    }

    #[inline(always)]
    fn put(&mut self, at: usize, ids: Words) {
        self.cards[at.min(DECK_SIZE)..][..LANES].copy_from_slice(&cells::<i16, LANES>(ids));
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn add_set(&mut self, cards: SideSet, place: i16) {
        // SAFETY: a column is eight vectors.
        let ids = unsafe { &*std::ptr::from_ref(self.ids).cast::<[Words; 8]>() };
        let mut len = self.open(place);
        for (&ids, set) in ids.iter().zip(cards.0.to_le_bytes()).take(DECK_SIZE.div_ceil(LANES)) {
            self.put(len, _mm_shuffle_epi8(ids, PACKINGS[usize::from(set)]));
            len += set.count_ones() as usize;
        }
        self.len = len;
    }

    /// From the top of a pile of this length down, until `count` of `wanted` are found.
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn add_pile(&mut self, pile: &Pile, mut len: usize, wanted: SideSet, count: usize, place: i16) {
        let (end, mut depths) = (self.open(place) + count, words([1, 2, 3, 4, 5, 6, 7, 8]));
        loop {
            let (taken, at) = (len.min(LANES), self.len.min(DECK_SIZE));
            len -= taken;
            let top_first = eight_from(pile, len).swap_bytes().wrapping_shr(8 * (LANES - taken) as u32);
            let cards = Cards::new(self.writer, top_first, taken);
            let marks = _mm_slli_epi16::<15>(cards.among(wanted));
            let set = _mm_movemask_epi8(_mm_packs_epi16(marks, words([0; _]))) as u8;
            let packing = PACKINGS[usize::from(set)];
            self.put(at, _mm_shuffle_epi8(cards.numbers(self.ids), packing));
            let bytes = _mm_packus_epi16(_mm_shuffle_epi8(depths, packing), depths);
            self.depths[at..][..LANES].copy_from_slice(&_mm_cvtsi128_si64(bytes).to_le_bytes());
            (self.len, depths) =
                (at + set.count_ones() as usize, _mm_add_epi16(depths, words([LANES as i16; _])));
            if (self.len >= end) | (len == 0) {
                break;
            }
        }
    }
}

impl ListWriter for List<'_> {
    #[inline(always)]
    fn add(&mut self, wanted: bool, card: Card, place: i16, depth: usize) {
        let (at, factor) = (self.len.min(DECK_SIZE), i16::from(wanted));
        self.cards[at] = factor * self.ids.0[card.index()];
        (self.places[at], self.depths[at]) = (place as u8, u8::from(wanted) * depth as u8);
        self.len = at + usize::from(wanted);
    }

    #[inline(always)]
    fn unordered(&mut self, cards: SideSet, place: i16) {
        if cards.any() {
            // SAFETY: the features are there.
            unsafe { self.add_set(cards, place) }
        }
    }

    #[inline(always)]
    fn unseen(&mut self, cards: SideSet, piles: u8) {
        self.depths[self.len.min(DECK_SIZE)..][..64].fill(piles);
        self.unordered(cards, UNSEEN);
        self.depths[self.len.min(DECK_SIZE)..][..64].fill(0);
    }

    #[inline(always)]
    fn whole(&mut self, (pile, len): (&Pile, usize), place: i16) {
        // SAFETY: the features are there.
        unsafe { self.add_pile(pile, len, SideSet((1 << DECK_SIZE) - 1), len, place) }
    }

    #[inline(always)]
    fn part(&mut self, (pile, len): (&Pile, usize), cards: SideSet, place: i16) {
        // SAFETY: the features are there.
        unsafe { self.add_pile(pile, len, cards, cards.len(), place) }
    }

    #[inline(always)]
    fn finish<T: Cell, P: Small>(&mut self, into: ListCells<T, P>) -> usize {
        self.open(0);
        *into.cards = std::array::from_fn(|at| self.cards[at].into());
        *into.places = std::array::from_fn(|at| self.places[at].into());
        *into.depths = std::array::from_fn(|at| self.depths[at].into());
        self.len
    }
}
