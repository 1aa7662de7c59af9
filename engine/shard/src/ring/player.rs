//! Who takes a decision.

use serde::{Deserialize, Serialize};
use strum::VariantArray;
use weiss_rules::bots::Policy;
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// The caller, a built-in policy, a function of the caller's, or else a network, whose number is a hash of its file.
#[derive(
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    FromBytes,
    IntoBytes,
    Immutable,
)]
#[repr(transparent)]
pub struct Player(pub u64);

impl Player {
    /// The caller, in a step of its own.
    pub const CALLER: Player = Player(0);
    /// A function, which the client asks in the middle of a step.
    pub const FUNCTION: Player = Player(255);

    /// The built-in policy that it is, if it is one.
    #[inline(always)]
    pub fn policy(self) -> Option<Policy> {
        Policy::VARIANTS.get(self.0.wrapping_sub(1) as usize).copied()
    }

    /// Whether it is a network.
    #[inline(always)]
    pub fn is_network(self) -> bool {
        self > Player::FUNCTION
    }

    /// A built-in policy.
    pub const fn of(policy: Policy) -> Player {
        Player(1 + policy as u64)
    }
}
