//! Steps a pool through a ring, both ends in this thread, and prints how often the steps allocated.
//!
//! `tests/engine` runs it.

mod common;

use serde_json::json;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use weiss_rules::action::ACTION_COUNT;
use weiss_rules::bots::Policy;
use weiss_shard::client::Order;
use weiss_shard::ring::Player;

const STEPS: usize = 3000;

struct Counting(AtomicU64);

// SAFETY: it passes every call on to the system's allocator. The default `realloc` goes through `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(1, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATIONS: Counting = Counting(AtomicU64::new(0));

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut bench = common::Bench::from_input()?;
    let envs = bench.envs;
    let (logits, mut actions, mut games) = (vec![0.0; envs * ACTION_COUNT], vec![0; envs], 0);

    let setting_up = ALLOCATIONS.0.load(Relaxed);
    for step in 0..STEPS {
        let order = match step % 5 {
            _ if step == 0 => Order::Reset { seeds: &[], staged: false },
            0 => Order::StepWith(Player::of(Policy::Random)),
            1 => Order::StepWith(Player::of(Policy::Heuristic)),
            2 => Order::Logits32 { logits: &logits, greedy: false },
            3 => Order::Send(&actions),
            _ => Order::Step(&actions),
        };
        bench.call(None, order);
        if let Order::Send(_) = order {
            bench.call(None, Order::Receive(envs));
        }
        let ragged = &bench.client.ragged;
        for (action, &end) in actions.iter_mut().zip(&ragged.legal.offsets[1..]) {
            *action = ragged.legal.ids[end as usize - 1].into();
        }
        games += usize::from(!ragged.final_obs.is_empty());
    }
    let stepping = ALLOCATIONS.0.load(Relaxed) - setting_up;
    println!("{}", json!({"setting_up": setting_up, "stepping": stepping, "steps_with_an_ending": games}));
    Ok(())
}
