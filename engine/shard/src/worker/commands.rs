//! What the daemon asks of a worker, off the step path. Any command may come twice, if a worker died meanwhile.

use super::config::Config;
use super::context::Context;
use super::env::{Env, Staged};
use super::lane::Lane;
use super::lineup::{DeckTable, Mix, Opponent};
use super::players::NetworkFile;
use super::pulse::Pulse;
use super::resimulation::Resimulation;
use super::saved::Saved;
use super::scratch::Scratch;
use crate::recovery::Records;
use crate::ring::{Player, Ring};
use rustix::mm::{Advice, madvise};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::ffi::c_void;
use std::path::PathBuf;
use weiss_rules::catalog::{CardKey, Catalog};
use weiss_rules::episode::{Episode, Opening};
use weiss_rules::ids::Seat;
use weiss_rules::program::CardProgram;

/// Each seat's deck list.
type DeckPair = [Vec<CardKey>; 2];
type Cards = Vec<(CardKey, CardProgram)>;

/// A request from the daemon about one pool.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Takes up a lane of a pool, from where its records stand.
    Open(Box<Open>),
    /// Drops the pool's lane.
    Close {},
    /// Adds them all, or none.
    Learn {
        /// The cards, by key.
        cards: Cards,
    },
    /// Replaces the networks that the pool can call on, and the opponents that its episodes draw.
    Players(Lineup),
    /// Gives the players of the episodes that are under way or staged.
    Playing {},
    /// Replaces the decks of every env's later episodes.
    Decks(DeckTable),
    /// Readies what a reset, a restore or a fork is to use. No game changes until the client posts that.
    Stage {
        /// What each env is to use.
        envs: Vec<Staging>,
    },
    /// Gives, for each, null or the reason that it cannot be restored. Only one that passes may be staged.
    Check {
        /// The games.
        games: Vec<Saved>,
    },
    /// Plays stored episodes again, apart from the pool's games.
    Resimulate(Resimulation),
    /// Gives an env's game as one seat sees it.
    View {
        /// The env.
        env: usize,
        /// The viewer, or else the seat of the env's latest row.
        seat: Option<Seat>,
    },
    /// Gives each env as a snapshot holds it.
    Save {
        /// The envs.
        envs: Vec<usize>,
    },
    /// Each episode's number, seed and fingerprint. With `events`, also those and the fingerprint of a replay.
    Inspect {
        /// The envs.
        envs: Vec<usize>,
        /// Whether to replay each for its events.
        events: bool,
    },
    /// The episode as a replay holds it. `env` is any of this worker's.
    MakeReplay {
        /// Any env of this worker's.
        env: usize,
        /// The episode.
        episode: Episode,
    },
    /// Hands over the records of games that ended in a fault.
    Faults {},
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Open {
    config: Config,
    lane: usize,
    workers: Vec<usize>,
    ring: PathBuf,
    records: PathBuf,
    cards: Cards,
    decks: DeckTable,
    players: Lineup,
    /// What an earlier worker had staged, since the queue may hold tasks that need it.
    staged: Vec<Staging>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lineup {
    networks: Vec<NetworkFile>,
    opponents: Mix<Opponent>,
}

impl Context {
    fn set_players(&mut self, Lineup { networks, opponents }: Lineup) -> Result<(), String> {
        self.players.set_networks(&networks)?;
        self.opponents = opponents;
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Staging {
    env: usize,
    decks: Option<DeckPair>,
    opening: Option<Opening>,
    saved: Option<Saved>,
}

/// Each step visits every game, which would otherwise take a few entries of the TLB a game.
fn prefer_huge_pages<T>(memory: &mut [T]) {
    let (start, page) = (memory.as_mut_ptr().cast::<c_void>(), rustix::param::page_size());
    let skipped = start.addr().next_multiple_of(page) - start.addr();
    let bytes = size_of_val(memory).saturating_sub(skipped) / page * page;
    // SAFETY: the range lies within `memory`, and this advice never changes what it holds.
    let _ = unsafe { madvise(start.wrapping_byte_add(skipped), bytes, Advice::LinuxHugepage) };
}

impl Lane {
    pub fn open(
        Open { config, lane, workers, ring, records, cards, decks, players, staged }: Open,
        pulse: Pulse,
    ) -> Result<Lane, String> {
        let (shape, mut catalog) = (config.shape, Catalog::default());
        cards.into_iter().try_for_each(|(key, card)| catalog.add_as(key, card))?;
        let ring = Ring::open(&ring, shape)?;
        let mut context = Context::new(config, catalog, Records::open(&records, shape, lane)?, pulse);
        let mut envs = Vec::new();
        envs.try_reserve_exact(shape.envs_of(lane).len()).map_err(|error| error.to_string())?;
        prefer_huge_pages(envs.spare_capacity_mut());
        context.set_players(players)?;
        for (id, deal) in shape.envs_of(lane).zip(context.set_decks(decks, shape.envs_of(lane))?) {
            envs.push(Env::open(id, &mut context, deal)?);
        }
        let mut lane = Lane {
            scratch: Scratch::for_pool(&shape, context.writer),
            context,
            ring,
            lane,
            workers,
            envs,
            faults: Vec::new(),
            posted: 0,
        };
        // One that fails was refused, or is about to be, so no task uses it.
        staged.into_iter().for_each(|staging| _ = lane.stage(staging));
        lane.report();
        Ok(lane)
    }

    fn index_of(&self, env: usize) -> Result<usize, String> {
        let own = self.context.config.shape.envs_of(self.lane);
        own.contains(&env).then(|| env - own.start).ok_or_else(|| format!("env {env} is not this worker's"))
    }

    fn started(&mut self, env: usize) -> Result<(&Env, &mut Context), String> {
        let index = self.index_of(env)?;
        let found = &mut self.envs[index];
        if !found.is_started() {
            return Err(format!("env {env} has no game yet: call reset() first"));
        }
        found.wake(&mut self.context);
        Ok((found, &mut self.context))
    }

    /// A pool's workers must hold the same cards in the same order, so each card is tried elsewhere first.
    fn learn(&mut self, cards: Cards) -> Result<(), String> {
        let mut trial = Catalog::default();
        cards.iter().try_for_each(|(key, card)| trial.add_as(*key, card.clone()))?;
        cards.into_iter().try_for_each(|(key, card)| self.context.catalog.add_as(key, card))
    }

    fn stage(&mut self, Staging { env, decks, opening, saved }: Staging) -> Result<(), String> {
        let (index, context) = (self.index_of(env)?, &mut self.context);
        let mut staged = Staged {
            decks: decks.map(|decks| context.matchup_of(&decks)).transpose()?,
            opening: None,
            saved,
        };
        if let Some(opening) = opening {
            opening.validate()?;
            let matchup = context.matchup_of(&opening.decks)?;
            staged.opening = Some((opening, matchup));
        }
        self.envs[index].staged = Some(Box::new(staged));
        Ok(())
    }

    fn playing(&self) -> BTreeSet<Player> {
        let staged = |env: &Env| Some(env.staged.as_ref()?.saved.as_ref()?.opponent?.player);
        self.envs.iter().flat_map(|env| [Some(env.progress.player), staged(env)]).flatten().collect()
    }

    fn inspect(&mut self, env: usize, with_events: bool) -> Result<Value, String> {
        let (env, context) = self.started(env)?;
        let mut facts = json!({
            "episode": env.progress.episodes - 1,
            "seed": env.progress.policy_seed,
            "fingerprint": env.game.fingerprint(env.setup(context)),
        });
        if with_events {
            let (mut game, mut events) = (env.game, Vec::new());
            if env.progress.failure == 0 {
                context.replay(&env.episode(context), &mut game, Some(&mut events))?;
            }
            (facts["events"], facts["replayed_fingerprint"]) =
                (json!(events), game.fingerprint(env.setup(context)).into());
        }
        Ok(facts)
    }

    pub fn run(&mut self, command: Command) -> Result<Value, String> {
        match command {
            Command::Open(_) | Command::Close {} => Ok(Value::Null),
            Command::Learn { cards } => self.learn(cards).map(Value::from),
            Command::Players(lineup) => self.context.set_players(lineup).map(Value::from),
            Command::Playing {} => Ok(json!(self.playing())),
            Command::Decks(table) => {
                let deals = self.context.set_decks(table, self.context.config.shape.envs_of(self.lane))?;
                self.envs.iter_mut().zip(deals).for_each(|(env, deal)| env.deal = deal);
                Ok(Value::Null)
            }
            Command::Stage { envs } => envs.into_iter().try_for_each(|env| self.stage(env)).map(Value::from),
            Command::Check { games } => {
                Ok(games.iter().map(|saved| self.context.check(saved).err()).collect())
            }
            Command::Resimulate(resimulation) => {
                resimulation.run(&self.context.config.settings).map(|all| json!(all))
            }
            Command::View { env, seat } => {
                let (env, context) = self.started(env)?;
                let latest = if env.asks() { Seat::BOTH[0] } else { env.viewer() };
                Ok(env.game.view(env.setup(context), seat.unwrap_or(latest), context.config.visibility))
            }
            Command::Save { envs } => envs
                .into_iter()
                .map(|env| self.started(env).map(|(env, context)| json!(env.save(context))))
                .collect(),
            Command::Inspect { envs, events } => {
                envs.into_iter().map(|env| self.inspect(env, events)).collect()
            }
            Command::MakeReplay { env, episode } => {
                self.index_of(env)?;
                let matchup = self.context.matchup_of(&episode.opening.decks)?;
                episode.frames(self.context.setup(&matchup))
            }
            Command::Faults {} => Ok(json!(std::mem::take(&mut self.faults))),
        }
    }
}
