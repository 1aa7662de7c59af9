//! Decisions and actions in plain words.

use super::{Viewer, name_of};
use crate::ability::Query;
use crate::action::Action;
use crate::catalog::AbilityId;
use crate::catalog::code::Op;
use crate::ids::{Card, Seat, Slot};
use crate::observation::Observer;
use crate::program::Zone;
use crate::state::decision::{Choice, DecisionKind, Prompt, Purpose};

fn words(value: impl serde::Serialize) -> String {
    name_of(value).replace('_', " ")
}

fn slot_name(slot: Slot) -> &'static str {
    ["center left", "center middle", "center right", "back left", "back right"][slot.index()]
}

impl Viewer<'_> {
    fn name(&self, card: Card) -> &str {
        if self.observer.knows(card) { &self.printed(card).name } else { "a hidden card" }
    }

    fn whose(&self, seat: Seat) -> &'static str {
        if seat == self.observer.viewer { "your" } else { "opponent's" }
    }

    fn ability(&self, card: Card, ability: AbilityId) -> String {
        format!("{}: {}", self.printed(card).name, self.observer.setup.catalog[ability].text)
    }

    pub(super) fn question(&self) -> String {
        let game = self.observer.game;
        let context = game.decision.context;
        let subject = context.subject.map_or("", |card| self.name(card));
        let question = match (game.decision.kind, context.prompt) {
            (DecisionKind::Mulligan, _) => "Pick the cards to redraw".into(),
            (DecisionKind::Clock, _) => "Put a card into your clock to draw 2?".into(),
            (DecisionKind::Main, _) => "Play cards, use abilities or move characters".into(),
            (DecisionKind::Climax, _) => "Play a climax?".into(),
            (DecisionKind::Attack, _) => "Attack?".into(),
            (DecisionKind::Counter, _) => "Use a counter?".into(),
            (DecisionKind::LevelUp, _) => "Pick the card to level up with".into(),
            (DecisionKind::Encore, _) if subject.is_empty() => {
                "Which reversed character leaves next, and does it Encore?".into()
            }
            (DecisionKind::Encore, _) => "Use Encore?".into(),
            (DecisionKind::TriggerOrder, _) => "Which ability resolves next?".into(),
            (_, Prompt::None | Prompt::Pick) => "Pick a card".into(),
            (_, Prompt::Search) => "Pick a card from the deck".into(),
            (_, Prompt::PickForCost) => "Pick a card to pay with".into(),
            (_, Prompt::Order) => "Which card goes next?".into(),
            (_, Prompt::Slot) => format!("Pick a slot for {subject}"),
            (_, Prompt::May) => "Do it?".into(),
            (_, Prompt::Pay) => "Pay the cost?".into(),
            (_, Prompt::More) => "One more card?".into(),
            (_, Prompt::Mode) => "Pick an effect".into(),
            (_, Prompt::HandLimit) => "Discard down to 7 cards".into(),
            (_, Prompt::IconOrder) => "Which icon is performed next?".into(),
            (_, Prompt::RuleOrder) => "Which comes first?".into(),
            (_, Prompt::EncoreCost) => format!("Which Encore does {subject} use?"),
        };
        let purpose = if context.purpose == Purpose::Other {
            String::new()
        } else {
            format!(" ({})", words(context.purpose))
        };
        let source =
            game.frame.running.then(|| format!(" {}", self.ability(game.frame.source, game.frame.ability)));
        question + &purpose + &source.map_or(String::new(), |source| format!(" -{source}"))
    }

    fn option(&self, index: u8) -> String {
        let Observer { game, setup, .. } = self.observer;
        match game.tables.options()[usize::from(index)] {
            Choice::Yes if game.decision.context.prompt == Prompt::Pay => "Pay the cost".into(),
            Choice::Yes => "Yes".into(),
            Choice::Card(card) => {
                let place = match game.board.zone(card) {
                    Zone::Stage => slot_name(game.board.slot(card)).into(),
                    zone => words(zone),
                };
                let verb =
                    if game.decision.kind == DecisionKind::Attack { "Direct attack with " } else { "" };
                format!("{verb}{} ({} {place})", self.name(card), self.whose(card.owner()))
            }
            Choice::Slot(seat, slot) => format!("To {} {}", self.whose(seat), slot_name(slot)),
            Choice::Ability(card, ability) => self.ability(card, ability),
            Choice::Waiting(index) => {
                let waiting = &game.tables.waiting()[usize::from(index)];
                self.ability(waiting.source(), waiting.ability)
            }
            Choice::Mode(index, _) => {
                match &setup.catalog[game.frame.ability].ops[usize::from(game.frame.address)] {
                    Op::Modal(_, modes) => modes[usize::from(index)].text.clone(),
                    Op::LoseTrait { of, .. } => {
                        let frame = Some(&game.frame);
                        let query = Query { game, setup, this: game.frame.source, frame, target: None };
                        let names = query.traits_among(query.live(of) & game.board.all_in(Zone::Stage));
                        format!("The trait {}", names[usize::from(index)])
                    }
                    _ => unreachable!("nothing else offers modes"),
                }
            }
            Choice::Icon(icon) => format!("The {} icon", words(icon)),
            Choice::Refresh => "Refresh first".into(),
            Choice::LevelUp => "Level up first".into(),
        }
    }

    pub(super) fn label(&self, action: Action) -> String {
        let Observer { game, setup, viewer, .. } = self.observer;
        let in_pile = |zone, index: u8| self.name(game.board.pile(viewer, zone)[usize::from(index)]);
        let in_hand = |index| in_pile(Zone::Hand, index);
        let at = |slot| {
            let card = game.decision.context.subject.or(game.board.at(viewer, slot));
            format!("{} ({})", card.map_or("", |card| self.name(card)), slot_name(slot))
        };
        match action {
            Action::MulliganConfirm => "Keep the rest".into(),
            Action::MulliganSelect { hand_index } => format!("Redraw {}", in_hand(hand_index)),
            Action::Pass => "Pass".into(),
            Action::ClockFromHand { hand_index } => format!("Clock {}", in_hand(hand_index)),
            Action::MainPlayCharacter { hand_index, slot } => {
                format!("Play {} to {}", in_hand(hand_index), slot_name(slot))
            }
            Action::MainPlayEvent { hand_index } | Action::ClimaxPlay { hand_index } => {
                format!("Play {}", in_hand(hand_index))
            }
            Action::CounterPlay { hand_index } => format!("Counter with {}", in_hand(hand_index)),
            Action::MainMove { from_slot, to_slot } => {
                format!("Move {} to {}", at(from_slot), slot_name(to_slot))
            }
            Action::Attack { slot, attack_type } => format!("{attack_type:?} attack with {}", at(slot)),
            Action::LevelUp { index } => format!("Level up with {}", in_pile(Zone::Clock, index)),
            Action::EncorePay { slot } => format!("Encore {}", at(slot)),
            Action::EncoreDecline { slot } => format!("Let {} go", at(slot)),
            Action::TriggerOrder { index } | Action::ChoiceSelect { index } => self.option(index),
            Action::Concede => "Concede".into(),
            Action::MainActivateAbility { slot, ability_index } => {
                let held = game
                    .board
                    .at(viewer, slot)
                    .and_then(|card| game.acts(setup, card, false).nth(ability_index.into()));
                format!("Use {}: {}", at(slot), held.map_or("", |held| &setup.catalog[held.ability].text))
            }
        }
    }
}
