//! Plays scenes: short games from positions that are laid out for one printed ability, until each of its parts has
//! been used. The invariants are checked at every decision.
//!
//! It reads a [`Job`] as JSON and prints a [`Report`] for each scene. `tests/engine` runs it.

mod dice;
mod layout;
mod style;

use dice::Dice;
use layout::{Need, Seeds, Supply, lay_out};
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use style::Style;
use weiss_rules::catalog::{Catalog, Matchup};
use weiss_rules::event::Event;
use weiss_rules::position::Position;
use weiss_rules::program::CardProgram;
use weiss_rules::settings::Settings;
use weiss_rules::state::EngineStatus;
use weiss_rules::{Game, Part, Setup, Start, Table};

/// One fault can kill thousands of abilities, and a long search for each would take days.
const PATIENCE: usize = 3;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Job {
    cards: Vec<CardProgram>,
    /// The cards without text that fill the positions.
    blanks: Vec<u16>,
    scenes: Vec<Scene>,
    games: Games,
}

/// How many games a scene has.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Games {
    fewest: u64,
    most: u64,
    /// The most, until [`PATIENCE`] scenes have had that many.
    patient: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scene {
    card: u16,
    /// An index into the card's printed abilities.
    ability: usize,
    seed: u64,
    needs: Vec<Need>,
    bystanders: Vec<u16>,
}

#[derive(Serialize)]
struct Report<'a> {
    games: u64,
    parts: Vec<Watched<'a>>,
    /// What went wrong in the last game.
    failure: Option<String>,
}

#[derive(Serialize)]
struct Watched<'a> {
    #[serde(flatten)]
    part: Part,
    text: &'a str,
    used: bool,
}

/// Plays one game, and marks the parts of `card` that it uses. Returns how near it came to using them all.
fn play(
    catalog: &Catalog,
    position: &Position,
    style: &Style,
    seed: u64,
    card: u16,
    parts: &mut [Watched],
) -> Result<usize, String> {
    position.validate()?;
    let (settings, mut dice) = (Settings::default(), Dice::new(seed));
    let matchup = Matchup::new(catalog, &settings.rules, &position.decks())?;
    let setup = Setup { catalog, matchup: &matchup, settings: &settings };
    let (mut game, mut events, mut used) = (Game::default(), Vec::new(), Vec::new());
    let mut conditions = Vec::new();
    let mut table = Table::new(&mut game, setup).with_sink(&mut events).with_conditions(&mut conditions);
    table.start(Start { seed, position: Some(position) });
    for left in (0..=dice.pick(&[15, 30, 40, 120])).rev() {
        table.game.validate(setup).map_err(|invariant| format!("it is not so that {invariant}"))?;
        match table.game.outcome() {
            Some(outcome) if outcome.status != EngineStatus::Ok => {
                return Err(format!("{:?}", outcome.status));
            }
            Some(_) => break,
            None => table.visit_parts_in_use(card, |part| used.push(part)),
        }
        if left > 0 {
            table.act(style.choose(table.game, &mut dice));
        }
    }
    used.extend(events.iter().filter_map(Part::reported_by).chain(conditions));
    let mut nearness = 0;
    for Watched { part, used: ever_used, .. } in parts {
        let has_begun = |event: &Event| matches!(*event, Event::Resolves { card, ability, .. } if (card, ability) == (part.card, part.ability));
        *ever_used |= used.contains(part);
        nearness += usize::from(used.contains(part)) + usize::from(events.iter().any(has_begun));
    }
    Ok(nearness)
}

/// Two games in three vary the position that has come nearest so far, as a granted ability needs its grant first.
fn play_scene<'a>(
    catalog: &'a Catalog,
    scene: &Scene,
    supply: &Supply,
    [fewest, most]: [u64; 2],
) -> Report<'a> {
    let parts = catalog.parts(scene.card, scene.ability).into_iter();
    let parts = parts.map(|(part, text)| Watched { part, text, used: false }).collect();
    let mut report = Report { games: 0, parts, failure: None };
    let (mut dice, mut nearest) = (Dice::new(scene.seed), (0, Seeds::default()));
    while report.games < most && (report.games < fewest || report.parts.iter().any(|watched| !watched.used)) {
        let is_fresh = nearest.0 == 0 || report.games < fewest || dice.chance(33);
        let (seeds, seed) = (nearest.1.vary(if is_fresh { 100 } else { 20 }, &mut dice), dice.seed());
        let (position, style) = (lay_out(supply, seeds), Style::new(&mut Dice::new(seeds.style)));
        report.games += 1;
        let game = AssertUnwindSafe(|| play(catalog, &position, &style, seed, scene.card, &mut report.parts));
        match catch_unwind(game).unwrap_or_else(|panic| Err(message_of(&*panic))) {
            Ok(nearness) if nearness >= nearest.0 => nearest = (nearness, seeds),
            Ok(_) => {}
            Err(failure) => {
                let position = serde_json::to_string(&position).unwrap_or_default();
                report.failure = Some(format!("{failure}, with the seed {seed}, from {position}"));
                break;
            }
        }
    }
    report
}

fn message_of(panic: &dyn Any) -> String {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
    format!("a panic: {}", message.unwrap_or_default())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let job: Job = serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?;
    let kinds: HashMap<_, _> = job.cards.iter().map(|card| (card.id, card.kind)).collect();
    let mut catalog = Catalog::default();
    job.cards.into_iter().try_for_each(|card| catalog.add(card))?;
    let (mut reports, mut exhausted) = (Vec::new(), 0);
    for scene in &job.scenes {
        let supply =
            Supply { kinds: &kinds, needs: &scene.needs, blanks: &job.blanks, bystanders: &scene.bystanders };
        let Games { fewest, most, patient } = job.games;
        let most = if exhausted < PATIENCE { patient } else { most };
        reports.push(play_scene(&catalog, scene, &supply, [fewest, most]));
        exhausted += usize::from(reports.last().is_some_and(|report| report.games == most));
    }
    println!("{}", serde_json::to_string(&reports)?);
    Ok(())
}
