//! Which of a matchup's cards can hear of an event.

use super::code::AbilityCode;
use crate::ids::{CardSet, Seat};
use crate::program::{Filter, Trigger, Who};

/// The cards whose printed AUTOs listen on one channel, for one player's events.
#[derive(Clone, Copy, Default)]
pub(crate) struct Listeners {
    /// Only for events of which they are the subject.
    pub for_self: CardSet,
    pub on_field: CardSet,
    pub elsewhere: CardSet,
    /// The cards that those two can hear of as an event's subject, or more.
    pub subjects: CardSet,
}

/// All the cards that could ever pass for an ability of `master`. `answers` are those of the printed tests.
fn candidates(filter: &Filter, master: Seat, answers: Option<&[CardSet]>) -> CardSet {
    match (filter, answers) {
        (&Filter::Printed(test), Some(answers)) => answers[usize::from(test)],
        (&Filter::Master { who }, _) => master.other_if(who == Who::Opponent).cards(),
        (Filter::All { of }, _) => {
            of.iter().fold(CardSet::ALL, |cards, part| cards & candidates(part, master, answers))
        }
        _ => CardSet::ALL,
    }
}

/// Adds the copies of one of `master`'s cards. There are no `answers` if cards can gain what is not printed on them.
pub(super) fn enlist(
    by_player: &mut [Listeners; 2],
    (master, copies): (Seat, CardSet),
    code: &AbilityCode,
    trigger: &Trigger,
    answers: Option<&[CardSet]>,
) {
    for who in
        [Who::You, Who::Opponent].into_iter().filter(|&who| trigger.whose.is_none_or(|whose| whose == who))
    {
        let listeners = &mut by_player[master.other_if(who == Who::Opponent)];
        if trigger.subject == Some(Filter::This) {
            listeners.for_self |= copies;
            continue;
        }
        *(if code.works_off_field() { &mut listeners.elsewhere } else { &mut listeners.on_field }) |= copies;
        listeners.subjects |=
            trigger.subject.as_ref().map_or(CardSet::ALL, |filter| candidates(filter, master, answers));
    }
}
