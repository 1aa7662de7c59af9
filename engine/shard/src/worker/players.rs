//! Having a built-in policy or a network take a decision.

use super::sample::sample;
use crate::observe::ObservationWriter;
use crate::ring::{Player, Taken};
use memmap2::Mmap;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use weiss_network::{Activations, Evaluation, Network};
use weiss_rules::action::{Action, ActionId, MAX_LEGAL};
use weiss_rules::ids::Seat;
use weiss_rules::observation::Visibility;
use weiss_rules::observation::tokens::{ActionRecord, Row, Tokens};
use weiss_rules::{Game, Setup};
use zerocopy::{FromBytes, FromZeros};

/// A network that the daemon holds.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NetworkFile {
    player: Player,
    /// The path of its image.
    image: PathBuf,
    /// Whether it takes its best action, and does not draw one.
    greedy: bool,
}

struct Mapped {
    image: Mmap,
    greedy: bool,
}

impl Mapped {
    fn open(file: &NetworkFile) -> Result<Mapped, String> {
        // SAFETY: the file has no name, and the daemon writes it once, before any worker is told of it.
        let image = File::open(&file.image).and_then(|image| unsafe { Mmap::map(&image) });
        let mapped = Mapped {
            image: image.map_err(|error| format!("cannot map a network: {error}"))?,
            greedy: file.greedy,
        };
        mapped.network().ok_or("a network's image is damaged")?;
        Ok(mapped)
    }

    #[inline(always)]
    fn network(&self) -> Option<Network<'_>> {
        Network::of(<[f32]>::ref_from_bytes(&self.image).ok()?)
    }
}

/// What a network works in.
struct Room {
    tokens: Tokens,
    activations: Activations,
    records: [ActionRecord; MAX_LEGAL],
    logits: [f32; MAX_LEGAL],
    sums: [f32; MAX_LEGAL],
}

/// An action, its log-probability, and what the game was worth to its seat before it. A built-in policy has no values.
#[derive(Clone, Copy)]
pub struct Choice {
    pub action: ActionId,
    pub logp: f32,
    pub value: f32,
}

impl From<Choice> for Taken {
    #[inline(always)]
    fn from(Choice { action, logp, value }: Choice) -> Taken {
        Taken { action: action.into(), logp, value }
    }
}

/// The players that one lane can call on. It panics when asked for any other.
pub struct Players {
    writer: ObservationWriter,
    networks: BTreeMap<Player, Mapped>,
    room: Option<Box<Room>>,
}

impl Players {
    pub fn new(writer: ObservationWriter) -> Players {
        Players { writer, networks: BTreeMap::new(), room: None }
    }

    #[inline(always)]
    pub fn has(&self, player: Player) -> bool {
        player.policy().is_some() || self.networks.contains_key(&player)
    }

    /// Keeps just these networks. On an error nothing has changed.
    pub fn set_networks(&mut self, files: &[NetworkFile]) -> Result<(), String> {
        let new = files.iter().filter(|file| !self.networks.contains_key(&file.player));
        let new =
            new.map(|file| Ok((file.player, Mapped::open(file)?))).collect::<Result<Vec<_>, String>>()?;
        self.networks.retain(|&player, _| files.iter().any(|file| file.player == player));
        self.networks.extend(new);
        if self.room.is_none() && !files.is_empty() {
            self.room = Some(Box::new(Room {
                tokens: Tokens::default(),
                activations: Activations::default(),
                records: FromZeros::new_zeroed(),
                logits: [0.0; _],
                sums: [0.0; _],
            }));
        }
        Ok(())
    }

    /// The player's choice in a game that is not over, drawn from the stream of `seed`. `row` is the public one of the seat
    /// to act, if the caller has it at hand.
    #[inline(always)]
    pub fn choose(
        &mut self,
        player: Player,
        game: &Game,
        setup: Setup,
        seed: u64,
        row: Option<&Row>,
    ) -> Choice {
        match player.policy() {
            Some(policy) => Choice {
                action: self.writer.choose(policy, game, setup, seed),
                logp: policy.log_probability(game, setup),
                value: 0.0,
            },
            None => self.ask_network(player, game, setup, seed, row),
        }
    }

    #[inline(never)]
    fn ask_network(
        &mut self,
        player: Player,
        game: &Game,
        setup: Setup,
        seed: u64,
        row: Option<&Row>,
    ) -> Choice {
        let (mapped, room) =
            (&self.networks[&player], self.room.as_deref_mut().expect("it comes with a network"));
        let (legal, seat) = (game.legal_actions(), game.decision().expect("the game is not over").seat);
        let row = row.unwrap_or_else(|| {
            self.writer.tokenize(game, setup, seat, Visibility::Public, &mut room.tokens);
            &room.tokens.row
        });
        let (records, logits) = (&mut room.records[..legal.len()], &mut room.logits[..legal.len()]);
        records
            .iter_mut()
            .zip(game.action_records(setup, Visibility::Public))
            .for_each(|(cell, record)| *cell = record);
        let network = mapped.network().expect("it was checked");
        let value = self.writer.evaluate(
            &network,
            Evaluation { row, actions: records, logits, activations: &mut room.activations },
        );

        // Finite weights can still overflow.
        logits.iter_mut().for_each(|logit| *logit = if logit.abs() < 1e30 { *logit } else { 0.0 });
        if let Ok(index) = legal.binary_search(&Action::Concede.id()) {
            logits[index] = f32::NEG_INFINITY;
        }
        let highest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let below = |index: usize| logits[index] - highest;
        let (index, logp) =
            sample(below, game.policy_draw(seed), mapped.greedy, &mut room.sums[..legal.len()]);
        Choice { action: legal[index], logp: if mapped.greedy { 0.0 } else { logp }, value }
    }

    /// What the game is worth to the seat, by the player's lights.
    pub fn value(&mut self, player: Player, game: &Game, setup: Setup, seat: Seat) -> f32 {
        let Some(room) = self.room.as_deref_mut().filter(|_| player.is_network()) else { return 0.0 };
        self.writer.tokenize(game, setup, seat, Visibility::Public, &mut room.tokens);
        let network = self.networks[&player].network().expect("it was checked");
        let (row, activations) = (&room.tokens.row, &mut room.activations);
        self.writer.evaluate(&network, Evaluation { row, actions: &[], logits: &mut [], activations })
    }
}
