//! One env: a series of episodes, each played on to the next decision that is the caller's.

use super::config::{Config, OnIllegal};
use super::record::{self, FORFEIT, Records};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use weiss_rules::action::ActionId;
use weiss_rules::bots::Policy;
use weiss_rules::catalog::{Catalog, Matchup};
use weiss_rules::ids::Seat;
use weiss_rules::position::Position;
use weiss_rules::random::episode_seed;
use weiss_rules::state::{EngineStatus, Outcome};
use weiss_rules::{Game, Setup, Start, Table};

/// What the envs of a pool share.
pub struct Context {
    pub config: Config,
    pub catalog: Catalog,
    pub records: Records,
}

/// What the next reset is to use, if it says so.
#[derive(Default)]
pub struct Staged {
    pub decks: Option<Arc<Matchup>>,
    pub position: Option<(Position, Arc<Matchup>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Life {
    Unstarted,
    Playing,
    /// The game is over, and a row has said so.
    Reported,
}

#[repr(C)] // Keeps these beside the game's own hot fields.
pub struct Env {
    pub id: usize,
    pub life: Life,
    /// The caller's seat that moved last.
    pub last_mover: Seat,
    /// How many decisions of this episode each seat has answered for the caller.
    pub answered: [u32; 2],
    /// The damage that rewards have covered.
    rewarded: [u32; 2],
    episodes: u64,
    pub seed: u64,
    /// The cards of this episode, and those that the next deal uses.
    matchup: Arc<Matchup>,
    decks: Arc<Matchup>,
    pub staged: Option<Box<Staged>>,
    pub game: Game,
}

impl Env {
    pub fn new(id: usize, decks: Arc<Matchup>) -> Env {
        Env {
            id,
            life: Life::Unstarted,
            last_mover: Seat::default(),
            answered: [0; 2],
            rewarded: [0; 2],
            episodes: 0,
            seed: 0,
            matchup: Arc::clone(&decks),
            decks,
            staged: None,
            game: Game::default(),
        }
    }

    pub fn setup<'a>(&'a self, context: &'a Context) -> Setup<'a> {
        Setup { catalog: &context.catalog, matchup: &self.matchup, settings: &context.config.settings }
    }

    /// The seat whose view a row shows.
    pub fn viewer(&self) -> Seat {
        self.game.decision().map_or(self.last_mover, |decision| decision.seat)
    }

    pub fn restart(&mut self, context: &mut Context, seed: Option<u64>, staged: Staged) {
        if let Some(decks) = staged.decks {
            self.decks = decks;
        }
        let (position, matchup) = staged.position.unzip();
        self.matchup = matchup.unwrap_or_else(|| Arc::clone(&self.decks));
        let seed = seed.unwrap_or_else(|| episode_seed(context.config.seed, self.id as u32, self.episodes));
        let start = Start { seed, position: position.as_ref() };
        context.records.begin(self.id, self.episodes, start, &self.matchup);
        (self.episodes, self.seed) = (self.episodes + 1, seed);
        (self.life, self.last_mover, self.answered, self.rewarded) =
            (Life::Playing, Seat::default(), [0; 2], [0; 2]);
        self.play(context, |table, _| table.start(start));
    }

    /// Takes the caller's action in a game that is not over. Returns false if it was ignored.
    #[inline]
    pub fn step(&mut self, context: &mut Context, action: i32) -> bool {
        let legal =
            ActionId::try_from(action).ok().filter(|action| self.game.legal_actions().contains(action));
        let taken = legal.or((context.config.on_illegal == OnIllegal::Lose).then_some(FORFEIT));
        taken.map(|action| self.answer(context, action)).is_some()
    }

    /// Takes a legal action or a forfeit.
    #[inline]
    pub fn answer(&mut self, context: &mut Context, action: ActionId) {
        let (id, seat) = (self.id, self.viewer());
        self.last_mover = seat;
        self.answered[seat] += 1;
        self.play(context, |table, records| take(table, records, id, action));
    }

    /// Does `first`, and then takes every decision that isn't the caller's. A panic truncates this game alone.
    #[inline]
    fn play(&mut self, context: &mut Context, first: impl FnOnce(&mut Table, &mut Records)) {
        let Context { config, catalog, records } = context;
        let setup = Setup { catalog, matchup: &self.matchup, settings: &config.settings };
        let played = catch_unwind(AssertUnwindSafe(|| {
            let mut table = Table::new(&mut self.game, setup);
            first(&mut table, records);
            while let Some(decision) = table.game.decision() {
                let policy = match config.opponent.filter(|_| decision.seat.index() == 1) {
                    Some(opponent) => opponent,
                    None if decision.forced && config.skip_forced => Policy::First,
                    None => break,
                };
                let action = policy.choose(table.game, setup);
                take(&mut table, records, self.id, action);
            }
        }));
        if played.is_err() {
            (self.game, self.rewarded) = (Game::default(), [0; 2]);
            self.game.end(Outcome::fault(EngineStatus::Panic));
        }
    }

    /// Each seat's reward for all that has happened since this was last called in the episode.
    #[inline]
    pub fn collect_rewards(&mut self, config: &Config) -> [f32; 2] {
        let taken = self.game.damage_taken();
        let fresh = Seat::BOTH.map(|seat| (taken[seat] - self.rewarded[seat]) as f32);
        self.rewarded = taken;
        let reward = config.reward;
        Seat::BOTH.map(|seat| {
            let terminal = match self
                .game
                .outcome()
                .filter(|outcome| !outcome.is_truncation())
                .map(|outcome| outcome.winner)
            {
                None => 0.0,
                Some(None) => reward.terminal_draw,
                Some(Some(winner)) if winner == seat => reward.terminal_win,
                Some(Some(_)) => reward.terminal_loss,
            };
            terminal + reward.damage_reward * (fresh[seat.other()] - fresh[seat])
        })
    }
}

#[inline]
fn take(table: &mut Table, records: &mut Records, env: usize, action: ActionId) {
    records.note(env, action, table.game.decision().is_some_and(|decision| decision.forced));
    record::apply(table, action);
}
