//! What the rules ask of the CONTs that replace them (8.10). A caller on a common path first checks that the game has any.

use super::query::Query;
use crate::catalog::AbilityId;
use crate::catalog::code::{AbilityCode, AbilityKind, Take};
use crate::catalog::reads::Tier;
use crate::ids::{CardSet, Seat};
use crate::program::{Agency, Flag, Icon, Place, Replacement, Zone};
use crate::state::board::LOSING_LEVEL;

/// A replacement that is in force.
pub(super) struct InForce<'a> {
    /// The game as the card that has it reads it.
    pub holder: Query<'a>,
    pub ability: AbilityId,
    pub rule: &'a Replacement,
}

impl<'a> Query<'a> {
    /// Those of the seat's cards. Continuous effects must be settled.
    pub(super) fn replacements(self, seat: Seat) -> impl Iterator<Item = InForce<'a>> {
        let Query { game, setup, .. } = self;
        let holders = setup.matchup.replacers[seat] | game.derived.tier(Tier::Abilities).altered[seat];
        let holders = (holders - game.board.face_down[seat]).only_if(setup.matchup.features.replacements);
        holders.of(seat).flat_map(move |card| game.abilities(setup, card)).filter_map(move |held| {
            let code = &setup.catalog[held.ability];
            let AbilityKind::Replace { condition, rule } = &code.kind else { return None };
            let holder = Query { game, setup, this: held.card, frame: None, target: None };
            (code.works_in(game.board.zone(held.card)) && holder.holds_if_any(condition)).then_some(InForce {
                holder,
                ability: held.ability,
                rule,
            })
        })
    }

    /// Those of this card's master.
    pub(super) fn own_replacements(self) -> impl Iterator<Item = InForce<'a>> {
        self.replacements(self.this.owner())
    }

    /// What the icon's effect can choose from, in place of the `usual` cards.
    #[cold]
    pub(super) fn icon_targets(self, of: Icon, usual: CardSet) -> CardSet {
        let named = |are_barred: bool| -> CardSet {
            let sets = self.own_replacements().map(|InForce { holder, rule, .. }| match *rule {
                Replacement::IconTargets { icon, ref cards, barred }
                    if (icon, barred) == (of, are_barred) =>
                {
                    holder.cards(cards)
                }
                _ => CardSet::EMPTY,
            });
            sets.collect()
        };
        (usual | named(false)) - named(true)
    }

    /// How much of an `amount` of damage this card's ability deals to `target`.
    pub(super) fn effect_damage(self, ability: AbilityId, target: Seat, mut amount: i32) -> i32 {
        let (catalog, has) = (self.setup.catalog, |flag| self.game.uses_flag(target, flag));
        let is_auto = catalog[ability].agency() == Some(Agency::Auto);
        let is_opposing_character =
            target != self.this.owner() && self.setup.matchup.characters.has(self.this);
        if ability == catalog.builtin.icons[Icon::Shot as usize] {
            for InForce { rule, .. } in self.own_replacements() {
                if let Replacement::ShotDamage { more } = *rule {
                    amount += i32::from(more);
                }
            }
        }
        let shields = |InForce { holder, rule, .. }| matches!(rule, Replacement::Shield { source, at_least } if amount >= i32::from(*at_least) && holder.passes(source, self.this));
        let is_flagged = has(Flag::StopsAutoDamage) || amount == 1 && has(Flag::StopsLeastAutoDamage);
        let is_stopped =
            is_auto && (is_flagged && is_opposing_character || self.replacements(target).any(shields));
        if is_stopped { 0 } else { amount }
    }

    /// How many more cards than it says an instruction of this card's ability takes.
    #[cold]
    pub(super) fn more_milled(self, code: &AbilityCode, take: &Take) -> i32 {
        let mills = take.zone == Zone::Deck && matches!(take.to, Place::Top { zone: Zone::WaitingRoom });
        let more = self.own_replacements().map(|InForce { holder, rule, .. }| match *rule {
            Replacement::Milling { ref source, keyword, who, bottom, more }
                if mills
                    && (who, bottom) == (take.who, take.bottom)
                    && code.keywords.has(keyword)
                    && holder.passes(source, self.this) =>
            {
                i32::from(more)
            }
            _ => 0,
        });
        more.sum()
    }

    fn replacements_of_this(self) -> impl Iterator<Item = InForce<'a>> {
        self.own_replacements().filter(move |found| found.holder.this == self.this)
    }

    /// Whether this card's damage turns over cards from the bottom of the deck.
    #[cold]
    pub fn deals_from_bottom(self) -> bool {
        self.replacements_of_this().any(|found| matches!(found.rule, Replacement::DamageFromBottom))
    }

    /// The ability whose effects happen in place of this card's attack damage.
    #[cold]
    pub fn attack_damage(self) -> Option<AbilityId> {
        self.replacements_of_this()
            .find(|found| matches!(found.rule, Replacement::AttackDamage { .. }))
            .map(|found| found.ability)
    }

    /// The level at which the seat loses.
    #[cold]
    pub fn losing_level(self, seat: Seat) -> usize {
        let levels = self.replacements(seat).filter_map(|found| match *found.rule {
            Replacement::LosingLevel { level } => Some(level.into()),
            _ => None,
        });
        levels.max().unwrap_or(LOSING_LEVEL)
    }
}
