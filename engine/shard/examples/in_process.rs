//! Steps a shard at random with no other process, and prints how long the shard's own part took.
//!
//! Its argument is the number of steps. With a second, it prints a hash of all the rows too, which a change
//! that is only for speed must leave as it is.

mod common;

use serde_json::json;
use std::hash::{DefaultHasher, Hasher};
use std::time::{Duration, Instant};
use weiss_rules::bots::Policy;
use weiss_shard::client::Order;

/// Envs are restarted one after another over this many steps, so that games then end at a steady rate.
const STAGGER: usize = 220;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let steps: usize = std::env::args().nth(1).ok_or("no number of steps")?.parse()?;
    let (mut bench, hashes) = (common::Bench::from_input()?, std::env::args().nth(2).is_some());
    let (mut hash, mut serving) = (DefaultHasher::new(), Duration::ZERO);
    for step in 0..=STAGGER + steps {
        if step <= STAGGER {
            let envs: Vec<i64> = (step as i64..bench.envs as i64).step_by(STAGGER).collect();
            bench.post((step > 0).then_some(&envs), Order::Reset { seeds: &[], staged: false });
            bench.serve();
            bench.gather();
            serving = Duration::ZERO;
        }
        bench.post(None, Order::StepWith(Policy::Random));
        let start = Instant::now();
        bench.serve();
        serving += start.elapsed();
        let rows = bench.gather();
        if hashes {
            hash.write(rows);
            hash.write(&bench.client.ragged.final_obs);
            bench.client.ragged.legal_ids.iter().for_each(|&id| hash.write_u16(id));
        }
    }
    let nanoseconds = serving.as_nanos() as f64 / ((steps + 1) * bench.envs) as f64;
    println!("{}", json!({"nanoseconds": nanoseconds, "hash": hashes.then(|| hash.finish())}));
    Ok(())
}
