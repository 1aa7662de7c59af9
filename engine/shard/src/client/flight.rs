//! The steps that have been sent and not yet received.

use super::queues::Queues;
use std::collections::VecDeque;

pub struct Flight {
    /// Each env, with the number of its task, in the order sent.
    sent: VecDeque<(u32, u32)>,
    /// By env.
    aloft: Vec<bool>,
    passed_over: Vec<(u32, u32)>,
}

impl Flight {
    pub fn new(envs: usize) -> Flight {
        Flight {
            sent: VecDeque::with_capacity(envs),
            aloft: vec![false; envs],
            passed_over: Vec::with_capacity(envs),
        }
    }

    pub fn count(&self) -> usize {
        self.sent.len()
    }

    pub fn first_among(&self, envs: &[u32]) -> Option<u32> {
        envs.iter().copied().take_while(|_| !self.sent.is_empty()).find(|&env| self.aloft[env as usize])
    }

    pub fn add(&mut self, env: u32, task: u32) {
        self.sent.push_back((env, task));
        self.aloft[env as usize] = true;
    }

    /// Forgets the steps of these envs. `on_each` gets the env and the task's number of each.
    pub fn discard(&mut self, envs: impl Iterator<Item = u32>, mut on_each: impl FnMut(u32, u32)) {
        if !self.sent.is_empty() {
            envs.for_each(|env| self.aloft[env as usize] = false);
            self.sent.retain(|&(env, task)| {
                let stays = self.aloft[env as usize];
                if !stays {
                    on_each(env, task);
                }
                stays
            });
        }
    }

    /// Takes the `count` oldest whose tasks are done. There are that many, unless the ring has been tampered with.
    pub fn land(&mut self, count: usize, queues: &Queues, into: &mut Vec<u32>) {
        into.clear();
        while into.len() < count
            && let Some((env, task)) = self.sent.pop_front()
        {
            if queues.is_done(env, task) || into.len() + self.sent.len() < count {
                self.aloft[env as usize] = false;
                into.push(env);
            } else {
                self.passed_over.push((env, task));
            }
        }
        self.passed_over.drain(..).rev().for_each(|entry| self.sent.push_front(entry));
    }
}
