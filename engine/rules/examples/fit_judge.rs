//! Fits the weights of the search's judge by TD(λ), to games of the heuristic against itself.
//!
//! It reads a [`Job`] as JSON, which `benchmarks/fit_judge.py` makes, and writes the weights to the path that it is given.

use serde::Deserialize;
use weiss_rules::bots::Policy;
use weiss_rules::catalog::{Catalog, Matchup};
use weiss_rules::ids::Seat;
use weiss_rules::program::CardProgram;
use weiss_rules::random::{below, episode_seed};
use weiss_rules::search::judge::{self, WIDTH, Weights};
use weiss_rules::settings::Settings;
use weiss_rules::{Game, Setup, Start, Table};
use zerocopy::{FromZeros, IntoBytes};

const LAMBDA: f32 = 0.7;
const LEARNING_RATE: f32 = 0.004;
const GAMES_A_PAIR: u64 = 4;
/// One action in this many is random, so that the judge also meets positions that the heuristic avoids.
const STRAYING: usize = 40;

#[derive(Deserialize)]
struct Job {
    cards: Vec<CardProgram>,
    decks: Vec<Vec<u16>>,
    games: u64,
}

struct Turn {
    player: Seat,
    inputs: Vec<(usize, f32)>,
    has_strayed: bool,
}

/// The game's turns but the first, and its winner.
fn play(setup: Setup, seed: u64) -> (Vec<Turn>, Option<Seat>) {
    let (mut game, mut turns) = (Game::default(), Vec::<Turn>::new());
    let mut table = Table::new(&mut game, setup);
    table.start(Start { seed, position: None });
    while let Some(decision) = table.game.decision() {
        let (turn, player) = table.game.turn();
        if turn as usize > turns.len() + 1 {
            let mut inputs = Vec::with_capacity(80);
            judge::inputs(table.game, setup, |index, value| inputs.push((index, value)));
            turns.push(Turn { player, inputs, has_strayed: false });
        }
        let strays = !decision.forced && below(table.game.policy_draw(!seed), STRAYING) == 0;
        turns.last_mut().into_iter().for_each(|turn| turn.has_strayed |= strays);
        table.act((if strays { Policy::Random } else { Policy::Heuristic }).choose(table.game, setup));
    }
    (turns, game.outcome().and_then(|outcome| outcome.winner))
}

/// Takes a step towards the target, and returns the chance as it was.
fn learn(weights: &mut Weights, inputs: &[(usize, f32)], target: f32, rate: f32) -> f32 {
    let mut sums = [0.0; WIDTH];
    inputs.iter().for_each(|&(index, value)| weights.add(&mut sums, index, value));
    let chance = weights.finish(&sums);
    let step = rate * (target - chance);
    let slopes: [f32; WIDTH] = std::array::from_fn(|at| step * weights.last[at] * f32::from(sums[at] > 0.0));
    weights.last.iter_mut().zip(sums).for_each(|(weight, sum)| *weight += step * sum.max(0.0));
    for &(index, value) in inputs {
        weights.first[index].iter_mut().zip(slopes).for_each(|(weight, slope)| *weight += slope * value);
    }
    chance
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("no path for the weights")?;
    let job: Job = serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?;
    let (mut catalog, settings, mut weights) =
        (Catalog::default(), Settings::default(), Weights::new_zeroed());
    job.cards.into_iter().try_for_each(|card| catalog.add(card))?;
    for (count, weight) in (0..).zip(weights.first.as_flattened_mut()) {
        *weight = below(episode_seed(1, 0, count), 2001) as f32 / 10_000.0 - 0.1;
    }
    weights.last = std::array::from_fn(|at| if at % 2 == 0 { 0.2 } else { -0.2 });

    let (pairs, mut squares, mut count) = (job.games / GAMES_A_PAIR, 0.0, 0.0);
    for pair in 0..pairs {
        let decks = [0, 1].map(|side| job.decks[below(episode_seed(2, side, pair), job.decks.len())].clone());
        let matchup = Matchup::new(&catalog, &settings.rules, &decks)?;
        let rate = LEARNING_RATE * (1.0 - pair as f32 / pairs as f32).powi(2);
        for game in pair * GAMES_A_PAIR..(pair + 1) * GAMES_A_PAIR {
            let setup = Setup { catalog: &catalog, matchup: &matchup, settings: &settings };
            let (turns, Some(winner)) = play(setup, episode_seed(3, 0, game)) else { continue };
            // For the winner. What follows a random action says nothing of the turn that had it.
            let mut target = 1.0;
            for Turn { player, inputs, has_strayed } in turns.iter().rev() {
                let turned = |chance: f32| if *player == winner { chance } else { 1.0 - chance };
                let (rate, lambda) = if *has_strayed { (0.0, 0.0) } else { (rate, LAMBDA) };
                let chance = turned(learn(&mut weights, inputs, turned(target), rate));
                target = lambda * target + (1.0 - lambda) * chance;
                if pair >= pairs / 10 * 9 {
                    (squares, count) = (squares + f64::from(1.0 - chance).powi(2), count + 1.0);
                }
            }
        }
    }
    println!("Brier score in the last tenth of the games: {:.4}", squares / count);
    Ok(std::fs::write(path, weights.as_bytes())?)
}
