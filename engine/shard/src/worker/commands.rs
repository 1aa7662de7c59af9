//! What the daemon asks of a worker, off the step path.

use super::config::Config;
use super::env::{Context, Env, Life, Staged};
use super::record::Records;
use super::rows::Share;
use crate::ring::Ring;
use rustix::mm::{Advice, madvise};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::path::PathBuf;
use std::sync::Arc;
use weiss_rules::catalog::{Catalog, Matchup};
use weiss_rules::ids::Seat;
use weiss_rules::position::Position;
use weiss_rules::program::CardProgram;

/// Each seat's library ids.
type DeckPair = [Vec<u16>; 2];

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    Open(Open),
    Stage(Stage),
    Close {},
    View {
        env: usize,
        seat: Option<Seat>,
    },
    /// The episode's events, from a replay of its record, with the fingerprints of that replay and of the game.
    History {
        env: usize,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Open {
    config: Config,
    lane: usize,
    workers: Vec<usize>,
    ring: PathBuf,
    records: PathBuf,
    cards: Vec<CardProgram>,
    decks: Vec<DeckPair>,
    /// Indices into `decks`, which the envs take in turn.
    pair_indices: Vec<usize>,
}

/// Readies decks and positions for a reset. No game changes until the client posts that reset.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    cards: Vec<CardProgram>,
    decks: Vec<DeckPair>,
    positions: Vec<Position>,
    /// An env, with an index into each of the two lists above.
    envs: Vec<(usize, Option<usize>, Option<usize>)>,
}

/// Builds each matchup once, and only if this worker needs it.
#[derive(Default)]
struct Matchups(BTreeMap<DeckPair, Arc<Matchup>>);

impl Matchups {
    fn get(&mut self, context: &Context, decks: &DeckPair) -> Result<Arc<Matchup>, String> {
        if !self.0.contains_key(decks) {
            let matchup = Matchup::new(&context.catalog, &context.config.settings.rules, decks)?;
            self.0.insert(decks.clone(), Arc::new(matchup));
        }
        Ok(Arc::clone(&self.0[decks]))
    }
}

/// Each step visits every game, which would otherwise take a few entries of the TLB a game.
fn prefer_huge_pages<T>(memory: &mut [T]) {
    let (start, page) = (memory.as_mut_ptr().cast::<c_void>(), rustix::param::page_size());
    let skipped = start.addr().next_multiple_of(page) - start.addr();
    let bytes = size_of_val(memory).saturating_sub(skipped) / page * page;
    // SAFETY: the range lies within `memory`, and this advice never changes what it holds.
    let _ = unsafe { madvise(start.wrapping_byte_add(skipped), bytes, Advice::LinuxHugepage) };
}

fn entry<T>(list: &[T], index: usize) -> Result<&T, String> {
    list.get(index).ok_or_else(|| format!("entry {index} of a list of {} was named", list.len()))
}

impl Share {
    pub fn open(
        Open { config, lane, workers, ring, records, cards, decks, pair_indices }: Open,
    ) -> Result<Share, String> {
        let (shape, mut catalog) = (config.shape, Catalog::default());
        cards.into_iter().try_for_each(|card| catalog.add(card))?;
        let records = Records::open(&records, shape.num_envs as usize, config.settings.max_decisions)?;
        let (context, mut matchups) = (Context { config, catalog, records }, Matchups::default());
        let mut envs = Vec::new();
        envs.try_reserve_exact(shape.envs_of(lane).len()).map_err(|error| error.to_string())?;
        prefer_huge_pages(envs.spare_capacity_mut());
        for id in shape.envs_of(lane) {
            let pair = *entry(&pair_indices, id % pair_indices.len().max(1))?;
            envs.push(Env::new(id, matchups.get(&context, entry(&decks, pair)?)?));
        }
        Ok(Share { context, ring: Ring::open(&ring, shape)?, lane, workers, envs, served: 0 })
    }

    fn index_of(&self, env: usize) -> Option<usize> {
        let own = self.context.config.shape.envs_of(self.lane);
        own.contains(&env).then(|| env - own.start)
    }

    fn started(&self, env: usize) -> Result<&Env, String> {
        let found =
            self.index_of(env).map(|index| &self.envs[index]).filter(|env| env.life != Life::Unstarted);
        found.ok_or_else(|| format!("env {env} has no game yet: call reset() first"))
    }

    fn stage(&mut self, Stage { cards, decks, positions, envs }: Stage) -> Result<(), String> {
        cards.into_iter().try_for_each(|card| self.context.catalog.add(card))?;
        positions.iter().try_for_each(Position::validate)?;
        let mut matchups = Matchups::default();
        for (env, pair, position) in envs {
            let Some(index) = self.index_of(env) else { continue };
            let mut staged = Staged::default();
            if let Some(pair) = pair {
                staged.decks = Some(matchups.get(&self.context, entry(&decks, pair)?)?);
            }
            if let Some(position) = position {
                let position = entry(&positions, position)?;
                staged.position = Some((position.clone(), matchups.get(&self.context, &position.decks())?));
            }
            self.envs[index].staged = Some(Box::new(staged));
        }
        Ok(())
    }
}

pub fn run(shares: &mut BTreeMap<u64, Share>, pool: u64, command: Command) -> Result<Value, String> {
    let missing = || format!("this worker has no pool {pool}");
    match command {
        Command::Open(open) => drop(shares.insert(pool, Share::open(open)?)),
        Command::Close {} => drop(shares.remove(&pool)),
        Command::Stage(stage) => shares.get_mut(&pool).ok_or_else(missing)?.stage(stage)?,
        Command::View { env, seat } => {
            let share = shares.get(&pool).ok_or_else(missing)?;
            let (env, context) = (share.started(env)?, &share.context);
            return Ok(env.game.view(
                env.setup(context),
                seat.unwrap_or(env.viewer()),
                context.config.visibility,
            ));
        }
        Command::History { env } => {
            let share = shares.get(&pool).ok_or_else(missing)?;
            let (env, context) = (share.started(env)?, &share.context);
            let (events, replayed) =
                context.records.replay(env.id, &context.catalog, &context.config.settings)?;
            let fingerprint = env.game.fingerprint(env.setup(context));
            return Ok(
                json!({"events": events, "fingerprint": fingerprint, "replayed_fingerprint": replayed}),
            );
        }
    }
    Ok(Value::Null)
}
