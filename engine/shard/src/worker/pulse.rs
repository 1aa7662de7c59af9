//! A count that a worker keeps raising, by which the daemon tells that it doesn't hang.

use crate::ring::Segment;
use std::path::Path;
use std::sync::Arc;

/// The default one is seen by nobody.
#[derive(Clone, Default)]
pub struct Pulse(Option<Arc<Segment>>);

impl Pulse {
    pub fn open(path: &Path) -> Result<Pulse, String> {
        Ok(Pulse(Some(Arc::new(Segment::open(path, size_of::<u64>())?))))
    }

    #[inline]
    pub fn beat(&self) {
        if let Some(memory) = &self.0 {
            memory.write(0, &(memory.read::<u64>(0) + 1));
        }
    }
}
