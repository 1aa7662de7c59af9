//! The client's end of the lanes' queues.

use crate::ring::{Bells, MAX_RUN, Ring, Task, Waiter};
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

/// Tasks are written one by one, and then all posted.
pub struct Queues {
    pub ring: Ring,
    bells: Bells,
    /// The worker of each lane, and the lane of each env.
    workers: Vec<usize>,
    lanes: Vec<u16>,
    /// How far each lane's queue has been posted, and how far it has been written.
    posted: Vec<u32>,
    written: Vec<u32>,
    /// Tasks whose order does not matter, and whether the last such were written backwards.
    held: Vec<Task>,
    went_backwards: bool,
    pub waiter: Waiter,
}

impl Queues {
    pub fn new(ring: Ring, bells: Bells, workers: Vec<usize>) -> Queues {
        let (shape, counts) = (ring.layout.shape, vec![0; workers.len()]);
        let lanes =
            (0..workers.len()).flat_map(|lane| shape.envs_of(lane).map(move |_| lane as u16)).collect();
        Queues {
            ring,
            bells,
            workers,
            lanes,
            posted: counts.clone(),
            written: counts,
            // A step must not allocate, however its envs are scattered.
            held: Vec::with_capacity(shape.num_envs as usize),
            went_backwards: false,
            waiter: Waiter::default(),
        }
    }

    #[inline]
    pub fn lane_of(&self, env: u32) -> usize {
        self.lanes[env as usize].into()
    }

    /// How many of the envs, from the first on, one task can serve.
    #[inline]
    pub fn run_length(&self, envs: &[u32]) -> usize {
        let first = envs[0];
        let in_lane = self.ring.layout.shape.envs_of(self.lane_of(first)).end - first as usize;
        let envs = &envs[..envs.len().min(in_lane).min(MAX_RUN)];
        envs.iter().zip(first..).take_while(|&(&env, expected)| env == expected).count()
    }

    /// Writes a task, and returns its number in its lane.
    #[inline]
    pub fn write(&mut self, task: Task) -> u32 {
        let lane = self.lane_of(task.env);
        let number = self.written[lane];
        self.ring.memory.write(self.ring.layout.task(lane, number), &task);
        self.written[lane] = number.wrapping_add(task.count.into());
        number
    }

    /// Keeps a task for [`Self::write_held`]. No other that is held may have any of its envs.
    pub fn hold(&mut self, task: Task) {
        self.held.push(task);
    }

    /// Writes those, forwards and backwards in turn. A worker then begins with the games that are still in its cache.
    pub fn write_held(&mut self) {
        if self.went_backwards {
            self.held.reverse();
        }
        self.went_backwards ^= !self.held.is_empty();
        while let Some(task) = self.held.pop() {
            self.write(task);
        }
    }

    pub fn post(&mut self) {
        self.ring.header().bell.set_core(rustix::thread::sched_getcpu());
        let fresh = || (0..self.workers.len()).filter(|&lane| self.written[lane] != self.posted[lane]);
        fresh().for_each(|lane| self.ring.lane(lane).posted.store(self.written[lane], SeqCst));
        fresh().for_each(|lane| self.bells.of(self.workers[lane]).ring());
        self.posted.copy_from_slice(&self.written);
    }

    /// Whether the task of this number in the env's lane is done.
    pub fn is_done(&self, env: u32, number: u32) -> bool {
        self.ring.lane(self.lane_of(env)).done.load(SeqCst).wrapping_sub(number).cast_signed() > 0
    }

    /// Waits until the tasks that are not done have at most `pending` envs, and returns whether that came about in time.
    pub fn wait(&mut self, pending: usize, patience: Duration) -> bool {
        let (ring, header) = (&self.ring, self.ring.header());
        let total = self.posted.iter().fold(0, |total: u32, &count| total.wrapping_add(count));
        let awaited = total.wrapping_sub(pending as u32);
        // Only a real wait says anything about whether polling pays.
        ring.has_done(awaited) || {
            header.awaited.store(awaited, SeqCst);
            let is_on = |lane: usize, core| {
                ring.lane(lane).is_busy() && self.bells.of(self.workers[lane]).core() == core
            };
            let needs = |core| (0..self.workers.len()).any(|lane| is_on(lane, core));
            self.waiter.wait(&header.bell, patience, || ring.has_done(awaited), needs)
        }
    }
}
