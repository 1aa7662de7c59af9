//! What each env's latest search has found.

use super::{Cells, Ring};
use weiss_rules::action::MAX_LEGAL;
use weiss_rules::search::Finding;

impl Ring {
    /// One for each of the env's legal actions, and then anything. See [`Self::reserve_findings`].
    pub fn findings(&self, env: usize) -> Cells<'_, Finding> {
        self.memory.cells(self.layout.findings + env * MAX_LEGAL * size_of::<Finding>(), MAX_LEGAL)
    }

    /// Finds memory for the env's, and returns whether there was any.
    pub fn reserve_findings(&self, env: usize) -> bool {
        let bytes = MAX_LEGAL * size_of::<Finding>();
        self.memory.reserve(self.layout.findings + env * bytes, bytes)
    }
}
