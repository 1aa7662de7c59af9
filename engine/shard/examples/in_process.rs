//! Plays a shard at random with no other process, and prints how long a decision took, in the worker and in the client.
//!
//! Its arguments are `step`, `rollout` or `playout`, and the number of calls. With a third, it prints a hash of all the rows
//! too, which a change that is only for speed must leave as it is.

mod common;

use serde_json::json;
use std::hash::{DefaultHasher, Hasher};
use std::time::{Duration, Instant};
use weiss_rules::bots::Policy;
use weiss_shard::client::Order;
use weiss_shard::ring::{Column, Player};

/// Envs are restarted one after another over this many steps, so that games then end at a steady rate.
const STAGGER: usize = 220;

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [way, calls, hashes @ ..] = &arguments[..] else { return Err("no way and number of calls".into()) };
    let (policy, mut bench) = (Player::of(Policy::Random), common::Bench::from_input()?);
    let (order, steps) = match way.as_str() {
        "step" => (Order::StepWith(policy), 1),
        "rollout" => (Order::Rollout { player: policy, steps: 32, shows_first: false }, 32),
        _ => (Order::Playout(policy), 1),
    };
    bench.copies = !hashes.is_empty();
    for step in 0..=STAGGER {
        let envs: Vec<i64> = (step as i64..bench.envs as i64).step_by(STAGGER).collect();
        bench.call((step > 0).then_some(&envs), Order::Reset { seeds: &[], staged: false });
        bench.call(None, Order::StepWith(policy));
    }
    let (mut hash, mut workers, mut clients) = (DefaultHasher::new(), Vec::new(), Vec::new());
    let each = |time: Duration, envs: usize| time.as_nanos() as f64 / (steps * envs) as f64;
    for _ in 0..calls.parse()? {
        let start = Instant::now();
        let serving = bench.call(None, order);
        workers.push(each(serving, bench.envs));
        clients.push(each(start.elapsed() - serving, bench.envs));
        if !hashes.is_empty() {
            bench.columns[..=Column::Logp as usize].iter().for_each(|column| hash.write(column));
            hash.write(&bench.client.ragged.final_obs);
            bench.client.ragged.legal.ids.iter().for_each(|&id| hash.write_u16(id));
            hash.write(zerocopy::IntoBytes::as_bytes(&bench.client.ragged.legal.records[..]));
        }
    }
    let hash = hashes.first().map(|_| hash.finish());
    println!("{}", json!({"worker": median(workers), "client": median(clients), "hash": hash}));
    Ok(())
}
