//! A fault on purpose, so that tests can see what becomes of a game that the engine cannot play.

use serde::Deserialize;

/// A fault that springs when the game of this episode seed answers this many decisions.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlantedFault {
    kind: Kind,
    seed: u64,
    steps: u32,
    #[serde(default)]
    site: Site,
}

/// Where a fault springs.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Site {
    /// As the decision is answered.
    #[default]
    Rules,
    /// As the observation after it is written.
    Row,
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
    pub fn spring_if_due(self, site: Site, seed: u64, steps: u32) {
        match self.kind {
            _ if (site, seed, steps) != (self.site, self.seed, self.steps) => {}
            Kind::Panic => panic!("a test planted this fault"),
            Kind::Abort => std::process::abort(),
            Kind::Hang => loop {
                std::thread::park();
            },
        }
    }
}
