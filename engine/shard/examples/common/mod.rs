//! Both ends of a ring in one thread.

use serde_json::{Value, from_value, json};
use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;
use weiss_shard::client::{Client, Destination, Order};
use weiss_shard::ring::Column;
use weiss_shard::worker::{ServeState, Shard};

pub struct Bench {
    pub client: Client,
    pub envs: usize,
    shard: Shard,
    rows: Vec<u8>,
    serving: ServeState,
}

impl Bench {
    /// Reads the JSON that `benchmarks/in_process.py` makes: a worker's `open` command, and two more paths.
    pub fn from_input() -> Result<Bench, Box<dyn Error>> {
        let job: Value = serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?;
        let (open, [bells, pulse]) = (&job["open"], from_value::<[PathBuf; 2]>(job["paths"].clone())?);
        let shape = &open["config"]["shape"];
        let client = Client::open(from_value(json!({
            "ring": open["ring"], "bells": bells, "shape": shape, "workers": [0], "refuse_illegal": true, "pack_legal": true,
        }))?)?;
        let shard = Shard::open(&bells, &pulse, 0)?;
        shard.command(1, from_value(json!({"open": open}))?)?;
        Ok(Bench {
            client,
            envs: from_value(shape["num_envs"].clone())?,
            shard,
            rows: Vec::new(),
            serving: ServeState::default(),
        })
    }

    pub fn post(&mut self, env_ids: Option<&[i64]>, order: Order) {
        self.client.begin(env_ids, order).expect("the order is sound");
    }

    pub fn serve(&mut self) {
        while self.shard.has_work() {
            self.shard.serve_once(&mut self.serving);
        }
    }

    /// Returns the step's columns, end to end.
    pub fn gather(&mut self) -> &[u8] {
        self.rows.clear();
        assert!(self.client.advance(Duration::ZERO, Some(EndToEnd(&mut self.rows))));
        &self.rows
    }
}

struct EndToEnd<'a>(&'a mut Vec<u8>);

impl Destination for EndToEnd<'_> {
    fn room(&mut self, _: Column, _: usize, bytes: usize) -> &mut [u8] {
        let start = self.0.len();
        self.0.resize(start + bytes, 0);
        &mut self.0[start..]
    }
}
