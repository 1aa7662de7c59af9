//! Who takes a decision.

use serde::{Deserialize, Serialize};
use strum::VariantArray;
use weiss_rules::bots::Policy;
use weiss_rules::search::MAX_SIMULATIONS;
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// The caller, a built-in policy, a function of the caller's, a network, or a search.
///
/// A network's number is a hash of its file, with the bits below `BUDGETS` clear. A search's is its budget, plus
/// the number of the network that guides it or else `SEARCH`.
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

    /// More than any search's budget.
    pub(crate) const BUDGETS: u64 = MAX_SIMULATIONS.next_power_of_two() as u64;
    /// With a budget added, the search that needs no network.
    pub(crate) const SEARCH: Player = Player(Player::BUDGETS);

    /// The built-in policy that it is, if it is one.
    #[inline(always)]
    pub fn policy(self) -> Option<Policy> {
        Policy::VARIANTS.get(self.0.wrapping_sub(1) as usize).copied()
    }

    /// Whether it is a network.
    #[inline(always)]
    pub fn is_network(self) -> bool {
        self > Player::SEARCH && self.search().is_none()
    }

    /// If it is a search, its budget and any network that guides it.
    #[inline(always)]
    pub fn search(self) -> Option<(u32, Option<Player>)> {
        let (budget, guide) = (self.0 % Player::BUDGETS, Player(self.0 / Player::BUDGETS * Player::BUDGETS));
        (guide >= Player::SEARCH && budget > 0)
            .then_some((budget as u32, (guide > Player::SEARCH).then_some(guide)))
    }

    /// A built-in policy.
    pub const fn of(policy: Policy) -> Player {
        Player(1 + policy as u64)
    }
}
