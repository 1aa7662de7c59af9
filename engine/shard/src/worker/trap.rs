//! A fault on purpose, so that tests can see what becomes of a game that the engine cannot play.

use serde::Deserialize;

const VARIABLE: &str = "WEISS_TEST_TRAP";

/// It springs when the game of this episode seed answers this many decisions.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trap {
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

impl Trap {
    pub fn from_environment() -> Result<Option<Trap>, String> {
        let parse =
            |text: String| serde_json::from_str(&text).map_err(|error| format!("{VARIABLE}: {error}"));
        std::env::var(VARIABLE).ok().map(parse).transpose()
    }

    #[cold]
    pub fn tread(self, seed: u64, steps: u32) {
        match self.kind {
            _ if (seed, steps) != (self.seed, self.steps) => {}
            Kind::Panic => panic!("{VARIABLE} asked for this"),
            Kind::Abort => std::process::abort(),
            Kind::Hang => loop {
                std::thread::park();
            },
        }
    }
}
