//! Stops a worker at each of its stores, and has another take over from there.

use super::commands::Command;
use super::lane::Lane;
use crate::client::{Client, Destination, LegalActions, Order};
use crate::recovery::Records;
use crate::ring::{Bell, Bells, Column, Layout, Place, Player, STRETCHES, Shape, stores};
use serde_json::{Value, from_value, json};
use std::cell::RefCell;
use std::fs::OpenOptions;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;
use tempfile::TempDir;
use weiss_rules::bots::Policy;
use zerocopy::IntoBytes;

/// The records and the ring, as they stood at one moment.
type Image = [Vec<u8>; 2];

struct Pool {
    folder: TempDir,
    bells: Bells,
    client: Client,
    open: Value,
    lane: Lane,
    /// How many actions a function has taken.
    answers: usize,
}

struct Nowhere;

impl Destination for Nowhere {
    fn takes(&self, _: Column) -> bool {
        false
    }

    fn room(&mut self, _: Column, _: usize, _: usize) -> &mut [u8] {
        unreachable!("the rows stay in the ring")
    }
}

fn card(id: u16, kind: &str) -> Value {
    json!([id, {
        "id": id, "number": id.to_string(), "name": id.to_string(), "kind": kind, "color": "red",
        "level": 0, "cost": 0, "power": 500 * id, "soul": 1,
    }])
}

fn deck(first: u16) -> Vec<u16> {
    (0..40).map(|index| first + index % 3).collect()
}

impl Pool {
    /// Two envs, whose games are truncated after so many decisions.
    fn new(max_decisions: u32) -> Pool {
        let folder = TempDir::new().unwrap();
        let path = |name| folder.path().join(name);
        let shape_json = json!({
            "num_envs": 2, "lanes": 1, "obs": "int16", "legal_ids": true, "masks": false, "records": true, "max_decisions": max_decisions,
        });
        let shape: Shape = from_value(shape_json.clone()).unwrap();
        let records = Records::describe(shape)["size"].as_u64().unwrap() as usize;
        for (name, size) in
            [("records", records), ("ring", Layout::new(shape).size), ("bells", size_of::<Bell>())]
        {
            std::fs::write(path(name), vec![0; size]).unwrap();
        }
        let rules = weiss_rules::settings::Rules::default();
        let open = json!({
            "config": {
                "shape": shape_json, "settings": {"rules": rules, "max_decisions": max_decisions}, "seed": 1, "autoreset": "same_step",
                "skip_forced": true, "on_illegal": "raise", "visibility": "full",
                "reward": {"terminal_win": 1, "terminal_loss": -1, "terminal_draw": 0, "damage_reward": 0},
            },
            "lane": 0, "workers": [0], "ring": path("ring"), "records": path("records"),
            "cards": (1..=6).map(|id| card(id, if id % 3 == 0 { "climax" } else { "character" })).collect::<Vec<_>>(),
            "decks": {"era": 1, "lists": [deck(1), deck(4)], "labels": [0, 1], "mixes": [], "pairs": [[0, 1]]},
            "players": {"networks": [], "opponents": []}, "staged": [],
        });
        let attachment = json!({
            "ring": path("ring"), "bells": path("bells"), "shape": shape_json, "workers": [0],
            "refuse_illegal": true,
        });
        let client = Client::open(from_value(attachment).unwrap()).unwrap();
        client.set_record_rate(1.0);
        let (bells, lane) = (
            Bells::open(&path("bells"), 1).unwrap(),
            Lane::open(from_value(open.clone()).unwrap(), Default::default()).unwrap(),
        );
        Pool { folder, bells, client, open, lane, answers: 0 }
    }

    fn paths(&self) -> [PathBuf; 2] {
        ["records", "ring"].map(|name| self.folder.path().join(name))
    }

    fn command(&mut self, command: Value) -> Value {
        self.lane.run(from_value::<Command>(command).unwrap()).unwrap()
    }

    /// The daemon gives a new worker what was last staged.
    fn stage(&mut self, envs: Value) {
        self.command(json!({"stage": {"envs": envs}}));
        self.open["staged"] = envs;
    }

    fn serve(&mut self) {
        while self.lane.has_work() {
            self.lane.serve(&self.bells);
        }
    }

    /// All that the client can read, and all that the envs hold.
    fn result(&mut self) -> (Vec<u8>, Value) {
        let (ring, bytes) = (&self.lane.ring, std::fs::read(&self.paths()[1]).unwrap());
        let mut rows = bytes[ring.layout.pages_of(0).start..].to_vec();
        rows.extend(&bytes[ring.layout.finals(0)..ring.ending(2)]);
        // The ids past a decision's count are whatever the game's list last held.
        for env in 0..2 {
            rows.extend(ring.legal(env, &mut [0; _]).as_bytes());
            rows.extend(
                json!(
                    ring.layout
                        .finished(env)
                        .episode(&ring.memory, ring.layout.finished(env).progress(&ring.memory).extent)
                )
                .to_string()
                .bytes(),
            );
        }
        for (slot, count) in [(0, 2), (STRETCHES, ring.layout.shape.rows_of(STRETCHES))] {
            let (margin, mut notes) = (ring.margin(Place { slot, row: 0, env: 0, rows: count }), Vec::new());
            margin.notes.append_to(&mut notes);
            rows.extend(notes.as_bytes());
        }
        (rows, self.command(json!({"save": {"envs": [0, 1]}})))
    }

    /// Has the order carried out whole, and then again from each moment at which the worker could have died.
    fn survives(&mut self, env_ids: Option<&[i64]>, order: Order) {
        self.client.begin(env_ids, order, Some(0)).unwrap();
        let rows = env_ids.map_or(2, <[i64]>::len);
        self.what_is_posted_survives(matches!(order, Order::StepWith(_)).then_some(rows));
        if !matches!(order, Order::Rollout { .. }) {
            while !self.client.advance(Duration::ZERO, &mut Nowhere) {
                let asking = self.lane.envs.iter_mut().filter(|env| env.asks());
                let actions: Vec<_> = asking.map(|env| env.game.legal_actions()[0].into()).collect();
                assert_eq!(actions.len(), self.client.questions());
                self.client.answer(&actions).unwrap();
                self.what_is_posted_survives(None);
                self.answers += actions.len();
            }
        }
    }

    /// `packed` is how many rows there are, if their legal ids are packed together.
    fn what_is_posted_survives(&mut self, packed: Option<usize>) {
        let (images, paths) = (Rc::new(RefCell::new(Vec::<Image>::new())), self.paths());
        let seen = Rc::clone(&images);
        let watcher =
            move || seen.borrow_mut().push(paths.each_ref().map(|path| std::fs::read(path).unwrap()));
        stores::watch(watcher, || self.serve());
        let (expected, mut images) = (self.result(), images.take());
        // The row is written anew whatever the ring held, so only the moments at which the records differ are tried.
        images.dedup_by(|later, earlier| later[0] == earlier[0]);
        assert!(images.len() > 4);
        let mut batches = Vec::new();
        for (moment, image) in images.iter().enumerate() {
            for (path, bytes) in self.paths().iter().zip(image) {
                OpenOptions::new().write(true).open(path).unwrap().write_all_at(bytes, 0).unwrap();
            }
            self.lane = Lane::open(from_value(self.open.clone()).unwrap(), Default::default()).unwrap();
            self.serve();
            let found = self.result();
            assert_eq!(found.1, expected.1, "the envs differ after a death at moment {moment}");
            assert!(found.0 == expected.0, "the rows differ after a death at moment {moment}");
            if let Some(rows) = packed {
                let mut legal = LegalActions::default();
                legal.add_rows(&self.lane.ring, Place { slot: 0, row: 0, env: 0, rows }, |row| row);
                batches.push((legal.ids, legal.offsets));
            }
        }
        assert!(batches.windows(2).all(|pair| pair[0] == pair[1]), "the packed legal ids differ");
    }

    fn started() -> Pool {
        let mut pool = Pool::new(3);
        pool.survives(None, Order::Reset { seeds: &[], staged: false });
        pool.survives(Some(&[0]), STEP);
        pool
    }
}

const RANDOM: Player = Player::of(Policy::Random);
const STEP: Order = Order::StepWith(RANDOM);

#[test]
fn steps_survive_and_so_does_the_one_that_ends_a_game_and_deals_the_next() {
    let mut pool = Pool::started();
    (0..3).for_each(|_| pool.survives(None, STEP));
    assert_eq!(pool.client.endings.finished_count(), 2);
}

#[test]
fn a_reset_with_other_decks_survives() {
    let mut pool = Pool::started();
    pool.stage(json!([{"env": 0, "decks": [deck(4), deck(4)]}]));
    pool.survives(Some(&[0]), Order::Reset { seeds: &[[7, 1]], staged: true });
}

#[test]
fn forks_and_redeals_survive() {
    let mut pool = Pool::started();
    for source in [0, 1] {
        pool.survives(Some(&[1]), Order::Fork { rows: &[[source, 0, 0]], redeal: true, staged: false });
    }
}

#[test]
fn a_restore_survives() {
    let mut pool = Pool::started();
    let saved = pool.command(json!({"save": {"envs": [0]}}));
    pool.stage(json!([{"env": 1, "saved": saved[0]}]));
    pool.survives(Some(&[1]), Order::Restore);
}

#[test]
fn a_stretch_of_a_rollout_survives() {
    let rollout = Order::Rollout { player: RANDOM, steps: 5, shows_first: true };
    Pool::started().survives(None, rollout);
}

#[test]
fn a_playout_of_several_parts_survives() {
    let mut pool = Pool::new(super::tasks::TURN + 8);
    pool.survives(Some(&[0, 1]), Order::Reset { seeds: &[], staged: false });
    pool.survives(Some(&[0]), Order::Playout(RANDOM));
    let decisions = pool.lane.ring.layout.finished(0).progress(&pool.lane.ring.memory).answered;
    assert!(decisions.iter().sum::<u32>() > super::tasks::TURN);
}

#[test]
fn the_answers_of_a_function_survive_and_so_do_the_games_that_they_end() {
    let mut pool = Pool::new(3);
    let players = json!({"networks": [], "opponents": [[{"player": Player::FUNCTION, "label": 0}, 1]]});
    pool.command(json!({"players": players}));
    pool.open["players"] = players;
    pool.client.expect_questions();
    pool.survives(None, Order::Reset { seeds: &[], staged: false });
    (0..3).for_each(|_| pool.survives(None, STEP));
    pool.survives(None, Order::Playout(RANDOM));
    assert!(pool.answers >= 4 && pool.client.endings.results[&0][3] >= 4);
}
