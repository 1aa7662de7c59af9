//! Opponents that are functions of the caller's.
//!
//! A game that comes to such an opponent's decision stops, and its row shows that decision. The client hands those rows to the
//! caller, posts the answers, and goes on until no row asks. So while a pool has a function, rows wait at their env's index.

use super::inputs::check_legal;
use super::{Client, Destination, Job, Refusal, by_env};
use crate::ring::{ASKS, BY_ENV, Column, KEEP_OUTCOME, LOOSE, SETTLED, Task, TaskKind};
use strum::VariantArray;

impl Client {
    /// Says that the pool has a function among its opponents, from now on. Nothing may be under way.
    pub fn expect_questions(&mut self) {
        self.may_ask = true;
    }

    /// How many of the job's envs wait for an answer.
    pub fn questions(&self) -> usize {
        self.asking.len()
    }

    fn flags_of(&self, env: u32) -> u16 {
        self.queues.ring.margin(by_env(env)).notes.get(0).flags
    }

    /// Looks for those envs, once the job's tasks are done, and returns whether there are any.
    pub(super) fn find_questions(&mut self) -> bool {
        if self.may_ask {
            self.asking = self.envs.iter().copied().filter(|&env| self.flags_of(env) & ASKS != 0).collect();
        }
        !self.asking.is_empty()
    }

    /// Copies their rows to the destination, which takes every column, and leaves the rest in [`Self::latest`].
    pub fn copy_questions(&mut self, destination: &mut impl Destination) {
        let runs: Vec<_> = self.asking.iter().map(|&env| by_env(env)).collect();
        self.asked = Default::default();
        self.asked.gather_decisions(&self.queues.ring, &runs, 0);
        Column::VARIANTS.iter().for_each(|&column| self.copy_out(&runs, 0, column, destination));
    }

    /// Posts an action for each, unless one is not legal.
    pub fn answer(&mut self, actions: &[i64]) -> Result<(), Refusal> {
        let Job::Rows(rows) = &self.job else { return Ok(()) };
        for (&env, &action) in self.asking.iter().zip(actions) {
            check_legal(&self.queues.ring, env as usize, action)?;
            self.queues.ring.inputs().set(env as usize, action as i32);
        }
        let (player, plays_out) = (rows.player, rows.plays_out);
        for env in std::mem::take(&mut self.asking) {
            let (kind, flags) = match self.flags_of(env) & SETTLED {
                0 if plays_out => (TaskKind::Playout, LOOSE),
                0 => (TaskKind::Answer, LOOSE),
                _ => (TaskKind::Answer, LOOSE | KEEP_OUTCOME),
            };
            let (kind, slot) = (kind as u8, BY_ENV as u8);
            self.queues.write(Task { extra: player.0, env, row: env, value: 0, kind, slot, count: 1, flags });
        }
        self.queues.post();
        Ok(())
    }

    /// Gives up a job that waits for answers, but keeps the records of the games that it has ended. Its envs are then of no use.
    pub fn abandon_questions(&mut self) {
        if !std::mem::take(&mut self.asking).is_empty() {
            self.job = Job::Nothing;
            self.envs.iter().for_each(|&env| super::note_ending(&mut self.endings, &self.queues.ring, env));
        }
    }
}
