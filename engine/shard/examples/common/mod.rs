//! Both ends of a ring in one thread.

use serde_json::{Value, from_value, json};
use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use strum::{EnumCount, VariantArray};
use weiss_shard::client::{Client, Destination, Order};
use weiss_shard::ring::Column;
use weiss_shard::worker::{ServeState, Shard};

pub struct Bench {
    pub client: Client,
    pub envs: usize,
    shard: Shard,
    /// The latest rows.
    pub columns: [Vec<u8>; Column::COUNT],
    /// Whether they are copied there from a step's slot.
    pub copies: bool,
    serving: ServeState,
}

impl Bench {
    /// Reads the JSON that `benchmarks/in_process.py` makes: a worker's `open` command, and two more paths.
    pub fn from_input() -> Result<Bench, Box<dyn Error>> {
        let job: Value = serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?;
        let (open, [bells, pulse]) = (&job["open"], from_value::<[PathBuf; 2]>(job["paths"].clone())?);
        let shape = &open["config"]["shape"];
        let client = Client::open(from_value(json!({
            "ring": open["ring"], "bells": bells, "shape": shape, "workers": [0], "refuse_illegal": true,
        }))?)?;
        let shard = Shard::open(&bells, &pulse, 0)?;
        shard.command(1, from_value(json!({"open": open}))?)?;
        let shape = client.ring().layout.shape;
        let envs = shape.num_envs as usize;
        Ok(Bench {
            client,
            envs,
            shard,
            columns: std::array::from_fn(|at| {
                Vec::with_capacity(envs * Column::VARIANTS[at].row_bytes(&shape))
            }),
            copies: true,
            serving: ServeState::default(),
        })
    }

    /// Carries an order out, and returns how long the shard took.
    pub fn call(&mut self, env_ids: Option<&[i64]>, order: Order) -> Duration {
        let copies = self.copies || matches!(order, Order::Rollout { .. });
        self.client.begin(env_ids, order, Some(self.client.batches % 2)).expect("the order is sound");
        let mut serving = Duration::ZERO;
        loop {
            let start = Instant::now();
            while self.shard.has_work() {
                self.shard.serve_once(&mut self.serving);
            }
            serving += start.elapsed();
            if self.client.advance(Duration::ZERO, &mut Columns(&mut self.columns, copies)) {
                return serving;
            }
        }
    }
}

struct Columns<'a>(&'a mut [Vec<u8>; Column::COUNT], bool);

impl Destination for Columns<'_> {
    fn takes(&self, _: Column) -> bool {
        self.1
    }

    fn room(&mut self, column: Column, offset: usize, bytes: usize) -> &mut [u8] {
        let column = &mut self.0[column as usize];
        column.resize(column.len().max(offset + bytes), 0);
        &mut column[offset..][..bytes]
    }
}
