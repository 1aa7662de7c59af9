//! The rules' own way of writing observations, built for processors with AVX2.

use weiss_rules::ids::Seat;
use weiss_rules::observation::tokens::Tokens;
use weiss_rules::observation::{ByteList, Cell, Observation, Visibility};
use weiss_rules::{Game, Setup};

pub fn is_supported() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub fn observe<T: Cell>(
    game: &Game,
    setup: Setup,
    viewer: Seat,
    visibility: Visibility,
    into: &mut Observation<T>,
) -> u32 {
    into.clear();
    game.observe_with(setup, viewer, visibility, into, ByteList::default)
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub fn tokenize(game: &Game, setup: Setup, viewer: Seat, visibility: Visibility, into: &mut Tokens) {
    game.tokenize_with(setup, viewer, visibility, into, ByteList::default)
}
