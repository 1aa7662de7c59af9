//! The lowered form of an ability. Effects become a flat list of operations, so that a running ability is
//! just a position in that list and its variables.

use super::purpose::Purpose;
use super::reads::{Facts, Reads, Tier};
use crate::ids::SlotSet;
use crate::program::{
    Agency, Cards, Condition, CostKind, Extra, Filter, Flag, Happening, Icon, Keyword, Phase, Place,
    Quantity, Replacement, Skip, Slots, Stat, State, Trigger, Until, VARIABLES, Who, Zone,
};
use crate::settings::Rules;
use std::sync::Arc;
use strum::{EnumCount, VariantArray};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct AbilityId(pub(super) u16);

/// The keywords of an ability, one bit each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Keywords(u32);

impl Keywords {
    pub const NONE: Keywords = Keywords(0);

    pub fn of(keywords: &[Keyword]) -> Keywords {
        Keywords(keywords.iter().fold(0, |bits, &keyword| bits | 1 << keyword as u32))
    }

    pub fn has(self, keyword: Keyword) -> bool {
        self.0 >> keyword as u32 & 1 != 0
    }

    pub fn any(self) -> bool {
        self.0 != 0
    }

    pub fn without(self, keyword: Keyword) -> Keywords {
        Keywords(self.0 & !(1 << keyword as u32))
    }
}

pub(crate) struct AbilityCode {
    pub(crate) text: String,
    /// The library id of the card that prints it, or 0 for an ability of the rules.
    pub(crate) origin: u16,
    /// Counts from 1 through that card's abilities, nested ones included. The rules' own count down from -1.
    pub(crate) number: i16,
    pub(crate) keywords: Keywords,
    /// See [`crate::program::Filter::CharacterEncore`].
    pub(crate) is_character_encore: bool,
    /// One bit for each zone that it works in.
    pub(super) zones: u16,
    pub(crate) kind: AbilityKind,
    pub(crate) ops: Vec<Op>,
}

impl AbilityCode {
    pub(crate) fn works_in(&self, zone: Zone) -> bool {
        self.zones >> zone as u16 & 1 != 0
    }

    pub(crate) fn is_enabled(&self, rules: &Rules) -> bool {
        match self.kind {
            AbilityKind::Cont { .. } | AbilityKind::OtherCost { .. } | AbilityKind::Replace { .. } => {
                rules.enable_continuous_abilities
            }
            AbilityKind::Auto { .. } => rules.enable_auto_abilities,
            AbilityKind::Act { .. } if self.keywords.has(Keyword::Backup) => rules.enable_backup,
            AbilityKind::Act { .. } => rules.enable_activated_abilities,
            AbilityKind::Encore { .. } => rules.enable_encore,
            AbilityKind::Playable | AbilityKind::Extra(_) | AbilityKind::Effect => true,
        }
    }

    pub(crate) fn agency(&self) -> Option<Agency> {
        match self.kind {
            AbilityKind::Auto { .. } | AbilityKind::Encore { .. } => Some(Agency::Auto),
            AbilityKind::Act { .. } => Some(Agency::Act),
            _ => None,
        }
    }

    /// If it is a CONT, its clauses that change anything but power and soul, layer by layer.
    pub(crate) fn clauses_before_power(&self) -> impl Iterator<Item = &ClauseCode> {
        let layers =
            if let AbilityKind::Cont { layers } = &self.kind { &layers[..layer::POWER] } else { &[] };
        layers.iter().flatten().map(|clause| &**clause)
    }

    /// Whether it works anywhere but on the stage and the climax area.
    pub(super) fn works_off_field(&self) -> bool {
        self.zones & !(1 << Zone::Stage as u16 | 1 << Zone::Climax as u16) != 0
    }
}

/// The order in which continuous changes apply. [`crate::program::Clause`] describes it.
pub(crate) mod layer {
    pub const LABELS: usize = 0;
    pub const LEVELS: usize = 1;
    pub const DEPENDENT_LEVELS: usize = 2;
    pub const ABILITIES: usize = 3;
    pub const POWER: usize = 4;
    pub const DEPENDENT_POWER: usize = 5;
}

pub(crate) const LAYERS: usize = layer::DEPENDENT_POWER + 1;

#[repr(u8)] // A plain tag is quicker to test than one packed into a field.
pub(crate) enum AbilityKind {
    Cont {
        layers: [Vec<Arc<ClauseCode>>; LAYERS],
    },
    Auto {
        triggers: Vec<Trigger>,
        channels: u32,
        during: Option<Condition>,
        limit: Option<u8>,
    },
    Act {
        counter: bool,
        condition: Option<Condition>,
        limit: Option<u8>,
        price: Price,
    },
    Encore {
        price: Price,
    },
    /// Its first operation asks whether to pay, and its last puts the card in the slot that is noted.
    OtherCost {
        price: Price,
    },
    /// Its operations, if it has any, are what happens instead.
    Replace {
        condition: Option<Condition>,
        rule: Replacement,
    },
    /// It is offered like an ACT, and its one operation plays the card.
    Playable,
    /// It waits among the delayed abilities until that turn or step is due.
    Extra(Extra),
    /// An event's or an icon's effect.
    Effect,
}

const CHANNELS: usize = Happening::COUNT + Phase::VARIANTS.len();

// Each of these is a bit of a `u32`.
const _: () = assert!(CHANNELS <= 32 && Keyword::COUNT <= 32);

/// Listeners are indexed by channel: one for each kind of event, and one for each phase's beginning.
pub(crate) fn channel(happening: Happening, phase: Option<Phase>) -> usize {
    match (happening, phase) {
        (Happening::Begins, Some(phase)) => Happening::COUNT + phase as usize,
        _ => happening as usize,
    }
}

/// The happenings from `Moved` on are rare, and share the listeners of `Begins`, whose own channel is never used.
const RARE: usize = Happening::COUNT - Happening::Moved as usize;
pub(crate) const LISTENER_SETS: usize = CHANNELS - RARE;

/// Which of a matchup's sets of listeners has those of the channel.
#[inline(always)]
pub(crate) fn listener_set(channel: usize) -> usize {
    match channel {
        Happening::COUNT.. => channel - RARE,
        _ if channel >= Happening::Moved as usize => Happening::Begins as usize,
        _ => channel,
    }
}

/// The commonest conditions of a CONT: where its card is, and whose turn it is.
#[derive(Clone, Copy)]
pub(crate) struct Guard {
    /// One bit a zone.
    pub zones: u16,
    pub slots: SlotSet,
    /// Whether it holds in its master's turn, and in the opponent's.
    pub turns: [bool; 2],
    pub reads: Reads,
}

pub(crate) struct ClauseCode {
    pub guard: Guard,
    /// What the rest reads.
    pub reads: Reads,
    /// The facts that it reads, and those that it changes, itself or through a CONT that it grants.
    pub facts_read: Facts,
    pub facts_changed: Facts,
    pub conditions: Vec<Condition>,
    pub targets: Cards,
    pub changes: Vec<ChangeCode>,
}

pub(crate) enum ChangeCode {
    Stat(Stat, Quantity),
    Fixed(Alteration),
    ThisAbility,
}

/// A change whose amount is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Alteration {
    Stat(Stat, i32),
    Icon(Icon),
    Flag(Flag),
    Ability(AbilityId),
    Label(Label),
    /// The shot icon, waiting for the card's next damage.
    #[default]
    Shot,
}

impl Alteration {
    #[inline(always)]
    pub fn layer(self) -> usize {
        match self {
            Alteration::Label(_) => layer::LABELS,
            Alteration::Stat(Stat::Level | Stat::Cost, _) | Alteration::Icon(_) => layer::LEVELS,
            Alteration::Flag(_) | Alteration::Ability(_) => layer::ABILITIES,
            Alteration::Stat(Stat::Power | Stat::Soul, _) | Alteration::Shot => layer::POWER,
        }
    }

    #[inline(always)]
    pub fn tier(self) -> Tier {
        Tier::of_layer(self.layer())
    }
}

/// A gained trait, name or colour, or a lost trait.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Label {
    /// The index of the test for it.
    pub test: u16,
    /// The library id of the card that prints the gain.
    pub origin: u16,
}

/// What a cost needs: for each part, so many of some cards.
#[derive(Clone, Default)]
pub(crate) struct Price {
    pub needs: Vec<Need>,
    /// How much of it is stock, and whether that is all.
    pub stock: u8,
    pub is_stock_alone: bool,
    /// Whether its first part is stock, which markers may stand in for.
    pub opens_with_stock: bool,
    pub charge: Charge,
}

/// What a cost is paid for, which decides what can stand in for its parts (8.10).
#[derive(Clone, Copy, Default)]
pub(crate) struct Charge {
    pub kind: Option<CostKind>,
    /// Those of the ability.
    pub keywords: Keywords,
    /// The flag of the characters whose markers may pay its stock.
    pub flag: Option<Flag>,
}

impl Charge {
    pub const PLAY: Charge = Charge { kind: Some(CostKind::Play), keywords: Keywords::NONE, flag: None };
}

impl Price {
    /// Whether a part can be paid with cards that an earlier one moves.
    pub fn is_fed(&self) -> bool {
        self.needs.iter().any(|need| need.feeds.is_some())
    }
}

pub(crate) const MAX_COST_PARTS: usize = 6;
/// The most cards that are picked for a cost before a part that may use them. Each way to pick them is tried.
pub(crate) const MAX_FEEDING_PICKS: usize = 4;

#[derive(Clone)]
pub(crate) struct Need {
    pub cards: Cards,
    pub count: u8,
    pub spends: Spends,
    /// Whether any card of a zone will do.
    pub takes_any: bool,
    /// Whether it puts any cards of the hand into the waiting room.
    pub is_discard: bool,
    /// The pile whose top cards it takes, if none is picked.
    pub top_of: Option<Zone>,
    /// Where its cards go, if a later part looks for cards there.
    pub feeds: Option<Place>,
}

/// Two parts that spend the same thing cannot share a card.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spends {
    Place,
    Standing,
    Nothing,
}

// The variables that follow a program's own.
pub(crate) const SCRATCH: u8 = VARIABLES as u8;
/// Takes results that nothing reads.
pub(crate) const UNUSED: u8 = SCRATCH + 1;
pub(crate) const THIS: u8 = SCRATCH + 2;
pub(crate) const SUBJECT: u8 = SCRATCH + 3;
pub(crate) const OTHER: u8 = SCRATCH + 4;
pub(crate) const BATTLE_OPPONENT: u8 = SCRATCH + 5;
/// The cards that the current operation has yet to deal with.
pub(crate) const PENDING: u8 = SCRATCH + 6;

/// An index into an ability's operations.
pub(crate) type Address = u16;

pub(crate) const LOOP_DEPTH: usize = 2;

/// Those named after an [`crate::program::Effect`] do what it says.
#[repr(u8)]
pub(crate) enum Op {
    Choose(Choose),
    Random(Who, u8),
    Look {
        by: Who,
        who: Who,
        count: Quantity,
        up_to: bool,
        reveal: bool,
        into: u8,
    },
    Show {
        cards: Cards,
        to_both: bool,
    },
    Face(Cards, bool),
    Defend(Cards),
    /// Has markers chosen to stand in for stock, and pays the rest.
    PayStock {
        count: u8,
        /// The cost's other parts.
        rest: Price,
    },
    /// The same, for the cost of playing this card.
    PayToPlay,
    /// Asks whether to play an "N/TURN" ability, and counts the play.
    Play {
        limit: u8,
        purpose: Purpose,
        declined: Address,
    },
    Impose(AbilityId, Until),
    Bind {
        cards: Cards,
        into: u8,
    },
    Move {
        by: Who,
        cards: Cards,
        to: Place,
        into: u8,
    },
    Take(Take),
    Exchange(Cards, Cards, Option<State>),
    Reposition {
        cards: Cards,
        slots: Slots,
        optional: bool,
    },
    Shuffle(Who, Zone),
    SetState(Cards, State),
    Modify {
        cards: Cards,
        changes: Vec<ChangeCode>,
        until: Until,
    },
    LoseTrait {
        of: Cards,
        up_to: bool,
        cards: Cards,
        until: Until,
    },
    Damage(Who, Quantity, Option<Filter>),
    /// Plays one card, at its cost unless `free`. That ends the ability.
    PlayCard {
        cards: Cards,
        free: bool,
    },
    Extra(AbilityId, Extra),
    Proceed(Skip),
    Win,
    Delay {
        ability: AbilityId,
        cards: Option<Cards>,
        this_turn: bool,
        number: Option<Quantity>,
    },
    Jump(Address),
    JumpUnless(Condition, Address),
    /// Asks only if `needs` is not empty.
    May {
        by: Who,
        needs: Option<Cards>,
        purpose: Purpose,
        declined: Address,
    },
    OfferToPay {
        price: Price,
        purpose: Purpose,
        declined: Address,
    },
    /// Refresh and level-up wait from here to `Paid` (8.4.2.1).
    StartPaying,
    /// `uses_act` is for an ACT's own cost, which other abilities can hear of.
    Paid {
        uses_act: bool,
    },
    StartLoop {
        depth: u8,
        times: Quantity,
    },
    LoopOrExit {
        depth: u8,
        exit: Address,
    },
    Modal(Who, Vec<ModeCode>),
    Note(Quantity),
    DiscardEvent,
    /// Ends the play of a card whose payment took a decision.
    FinishPlaying,
}

pub(crate) struct Choose {
    pub by: Who,
    pub cards: Cards,
    pub count: Quantity,
    pub up_to: bool,
    pub into: u8,
    /// Whether they are markers that leave from the top.
    pub from_top: bool,
    /// The pile that the chooser sees first.
    pub search: Option<(Who, Zone)>,
    /// For "you may choose": where to go if nothing is picked.
    pub declined: Option<Address>,
    /// Within a cost: this part and the later ones, which a pick must leave payable.
    pub price: Price,
    pub purpose: Purpose,
}

pub(crate) struct Take {
    pub by: Who,
    pub who: Who,
    pub zone: Zone,
    pub bottom: bool,
    pub count: Quantity,
    pub up_to: bool,
    pub to: Place,
    pub into: u8,
}

pub(crate) struct ModeCode {
    pub text: String,
    pub purpose: Purpose,
    pub start: Address,
}
