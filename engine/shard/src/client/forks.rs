//! Carrying out a fork. A game whose copy is in another lane goes through its own lane's outbox.
//!
//! That takes rounds. Each fills one half of the outboxes while the games of the round before are read from the other.

use super::queues::Queues;
use crate::ring::{OUTBOX, Shape, Task, TaskKind, USE_STAGED};

pub struct Forks {
    /// The tasks of all rows, each with its source as its value, and how many have been dealt with.
    tasks: Vec<Task>,
    next: usize,
    /// Those whose games are on their way to an outbox.
    imports: Vec<Task>,
    round: u64,
    /// For each env, the last round that exported it, and to which entry.
    exported: Vec<(u64, u32)>,
    /// For each lane, the entries that this round has filled.
    filled: Vec<usize>,
}

impl Forks {
    pub fn new(shape: &Shape) -> Forks {
        let (exported, filled) = (vec![(0, 0); shape.num_envs as usize], vec![0; shape.lanes as usize]);
        Forks { tasks: Vec::new(), next: 0, imports: Vec::new(), round: 0, exported, filled }
    }

    pub fn clear(&mut self) {
        self.tasks.clear();
        self.imports.clear();
        self.next = 0;
    }

    pub fn add(&mut self, task: Task) {
        self.tasks.push(task);
    }

    pub fn is_finished(&self) -> bool {
        self.next == self.tasks.len() && self.imports.is_empty()
    }

    /// Writes the next round's tasks. The last round's must be done.
    pub fn write_round(&mut self, queues: &mut Queues) {
        let entries = queues.ring.layout.shape.outbox_entries();
        self.imports.drain(..).for_each(|task| _ = queues.write(task));
        self.round += 1;
        self.filled.fill(0);
        while let Some(&task) = self.tasks.get(self.next) {
            let (source, lane) = (task.value as u32, queues.lane_of(task.value as u32));
            if task.has(USE_STAGED) || lane == queues.lane_of(task.env) {
                queues.write(task);
            } else {
                let (round, entry) = &mut self.exported[source as usize];
                if *round != self.round {
                    if self.filled[lane] == entries / 2 {
                        return;
                    }
                    let own = self.filled[lane] + self.round as usize % 2 * (entries / 2);
                    (*round, *entry) = (self.round, (lane * entries + own) as u32);
                    self.filled[lane] += 1;
                    queues.write(Task {
                        env: source,
                        kind: TaskKind::Export as u8,
                        value: own as i32,
                        count: 1,
                        ..Task::default()
                    });
                }
                self.imports.push(Task { value: *entry as i32, flags: task.flags | OUTBOX, ..task });
            }
            self.next += 1;
        }
    }
}
