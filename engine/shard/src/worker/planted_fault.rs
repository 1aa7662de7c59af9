//! A fault on purpose, so that tests can see what becomes of a game that the engine cannot play.

use serde::Deserialize;

/// A fault that springs when the game of this episode seed answers this many decisions.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlantedFault {
    kind: Kind,
    seed: u64,
    steps: u32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Panic,
    Abort,
    Hang,
}

impl PlantedFault {
    #[cold]
    pub fn spring_if_due(self, seed: u64, steps: u32) {
        match self.kind {
            _ if (seed, steps) != (self.seed, self.steps) => {}
            Kind::Panic => panic!("a test planted this fault"),
            Kind::Abort => std::process::abort(),
            Kind::Hang => loop {
                std::thread::park();
            },
        }
    }
}
