//! The tasks that tell something of a game and leave it as it is.

use super::env::{Env, rewards_since};
use super::tasks::Run;
use crate::ring::{LATEST, Player, Taken};
use weiss_rules::Table;
use weiss_rules::action::MAX_LEGAL;
use weiss_rules::bots::Policy;
use weiss_rules::ids::Seat;
use weiss_rules::observation::Visibility;
use weiss_rules::search::Finding;

impl Run<'_> {
    #[inline(never)]
    pub fn observe(&mut self, env: &mut Env) {
        env.wake(self.context);
        let viewer = usize::try_from(self.task.value).map_or(env.viewer(), |seat| Seat::BOTH[seat % 2]);
        let visibility = match self.task.extra {
            0 => self.context.config.visibility,
            1 => Visibility::Public,
            _ => Visibility::Full,
        };
        self.write_observation(env, (viewer, visibility), (self.sheet.observation(self.row), LATEST));
    }

    #[inline(never)]
    pub fn suggest(&mut self, env: &mut Env) {
        env.wake(self.context);
        self.steps += 1;
        let choice = env.game.decision().map(|_| self.context.choose(self.task.player(), env, None));
        self.sheet.write_action(self.row, choice.map_or(Taken::NONE, Taken::from));
    }

    #[inline(never)]
    pub fn search(&mut self, env: &mut Env) {
        env.wake(self.context);
        let (_, setup, players) = self.context.parts(&env.matchup);
        let (game, mut findings) = (&env.game, [Finding::default(); MAX_LEGAL]);
        let (findings, player) = (&mut findings[..game.legal_actions().len()], self.task.player());
        let choice = game
            .decision()
            .and(player.search())
            .map(|search| players.search(search, game, setup, env.progress.policy_seed, findings));
        self.ring.findings(env.id).write(0, findings);
        self.sheet.write_action(self.row, choice.map_or(Taken::NONE, Taken::from));
    }

    /// Plays a copy of the game on to the seat's next decision, for what a learner needs at the end of a trajectory.
    #[inline(never)]
    pub fn look_ahead(&mut self, env: &mut Env) {
        env.wake(self.context);
        let (seat, player) = (Seat::BOTH[self.task.value as usize % 2], self.task.player());
        let (config, setup, players) = self.context.parts(&env.matchup);
        let mut game = env.game;
        while let Some(&decision) = game.decision().filter(|_| env.progress.player == Player::CALLER) {
            let action = match decision.forced & config.skip_forced {
                true => Policy::First.choose(&game, setup),
                false if decision.seat == seat => break,
                false => players.choose(player, &game, setup, env.progress.policy_seed, None).action,
            };
            Table::new(&mut game, setup).take(action);
            self.steps += 1;
        }
        let goes_on = game.outcome().is_none_or(|outcome| outcome.is_truncation());
        let value = if goes_on { players.value(player, &game, setup, seat) } else { 0.0 };
        self.sheet.write_outcome(
            self.row,
            rewards_since(&game, env.progress.rewarded, config),
            game.outcome(),
        );
        self.sheet.write_action(self.row, Taken { value, ..Taken::NONE });
    }
}
