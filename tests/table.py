"""One game, set up and played in the words of a ruling.

Cards are their numbers. Slots 0 to 2 are the center stage and 3 and 4 the back stage; slot n faces the other
side's slot 2 - n. "You" are seat 0 and the opponent is seat 1, whoever's turn it is.
"""

from functools import cached_property

from client.batches import repacked

from weiss_client._core import internals

#: Built-in cards, which every library has. PLAIN has no text or icon: yellow, level 0, 3000 power, 1 soul.
PLAIN = "WSV/B01-001"
#: As PLAIN, in other colours.
BLUE, RED = "WSV/B01-016", "WSV/B01-031"
#: No text either. A green level 1 of cost 0 and 5500 power; a green level 2 of cost 2, 9000 and a soul icon.
LEVEL_1, LEVEL_2 = "WSV/B01-052", "WSV/B01-039"
#: A yellow climax with two soul icons, which gives all of your characters +2 soul.
CX = "WSV/B01-015"

#: The cards that test modules have invented, by number, in the community database's form.
INVENTED = {}
_SLOTS = ["center left", "center middle", "center right", "back left", "back right"]


def _invent(label, kind, text, facts):
    number = "TST/S01-" + label.replace(" ", "")
    entry = {"code": number, "name": label, "type": kind, "color": "YELLOW", "ability": list(text)} | facts
    assert INVENTED.setdefault(number, entry) == entry, f"two different cards are called {label}"
    return number


def character(label, *text, **facts):
    return _invent(label, "Character", text, {"level": 0, "cost": 0, "power": 3000, "soul": 1} | facts)


def event(label, *text, **facts):
    return _invent(label, "Event", text, {"level": 0, "cost": 0} | facts)


def climax(label, *text, **facts):
    return _invent(label, "Climax", text, facts)


def lying(card, state="stand", markers=()):
    return {"card": card, "state": state, "markers": list(markers)}


def side(*, top=(), deck=None, stage=(), **piles):
    """A player's cards. A pile may be a count of PLAIN cards, and the stage a dict by slot.

    Unless `deck` is given, it is `top` over fifteen PLAIN cards.
    """
    piles["deck"] = [*top, *[PLAIN] * 15] if deck is None else deck
    piles = {zone: [PLAIN] * pile if isinstance(pile, int) else pile for zone, pile in piles.items()}
    slots = stage if isinstance(stage, dict) else dict(enumerate(stage))
    return piles | {"stage": [slots.get(slot) for slot in range(5)]}


def facing(card, **piles):
    """A side whose one character faces the other side's slot 0."""
    return side(stage={2: card}, **piles)


class Player:
    """One side as it is now. Each pile is an attribute: the deck top first, others in order of arrival."""

    def __init__(self, table, seat):
        self._table, self._seat = table, seat

    def __getattr__(self, zone):
        return self._table.view["players"][self._seat][zone]

    @property
    def stage(self):
        """The cards by slot, without the empty slots."""
        slots = self._table.view["players"][self._seat]["stage"]
        return {slot: held["card"] for slot, held in enumerate(slots) if held}

    def at(self, slot):
        return self._table.view["players"][self._seat]["stage"][slot]

    def power(self, slot):
        return self.at(slot)["power"]

    def soul(self, slot):
        return self.at(slot)["soul"]

    def state(self, slot):
        return self.at(slot)["state"]

    def count(self, *zones):
        return tuple(len(getattr(self, zone)) for zone in zones)

    @property
    def score(self):
        """Level and clock, as in "3/6"."""
        return f"{len(self.level)}/{len(self.clock)}"

    @property
    def damage(self):
        """The amount of each damage dealt to this player so far. A canceled one is ("canceled", amount)."""
        taken = (e for e in self._table.events("takes_damage") if e["seat"] == self._seat)
        return [("canceled", e["amount"]) if e["canceled"] else e["amount"] for e in taken]


class Table:
    """Each action fails unless it is legal. An empty counter step is passed, unless `patient`."""

    def __init__(self, pool, position, patient=False, seed=1):
        self._pool, self._patient = pool, patient
        self.you, self.opponent = Player(self, 0), Player(self, 1)
        self.batch = pool.reset(positions=[position], episode_seeds=[seed])

    @property
    def actor(self):
        return int(self.batch.actor[0])

    @cached_property
    def view(self):
        return self._pool.view(0, max(self.actor, 0))

    @property
    def asks(self):
        """The kind of decision, or for a choice its prompt."""
        decision = self.view["decision"]
        return decision and (decision["prompt"] if decision["kind"] == "choice" else decision["kind"])

    @property
    def outcome(self):
        """The winner and the reason, once the game has ended."""
        outcome = self.view["outcome"]
        return outcome and (outcome["winner"], outcome["reason"])

    def events(self, *kinds):
        return [
            event
            for event in internals.inspect(self._pool, [0], events=True)[0]["events"]
            if event["event"] in kinds
        ]

    def known(self, *, by, of):
        """The hidden cards of seat `of` that seat `by` knows: (card, zone, depth from the top or None)."""
        known = self._pool.view(0, by)["players"][of]["known"]
        return sorted(((entry["card"], entry["zone"], entry["depth"]) for entry in known), key=str)

    def legal(self, family=None, **parameters):
        wanted = parameters | ({"family": family} if family else {})
        return [action for action in self.view["legal_actions"] if wanted.items() <= action.items()]

    @property
    def suggested(self):
        """The action that `heuristic` would take."""
        return self.legal(id=self._pool.suggest("heuristic")[0])[0]

    def can(self, family, **parameters):
        return bool(self.legal(family, **parameters))

    @property
    def playable(self):
        """The cards of the actor's hand that some legal action uses."""
        hand = self.view["players"][self.actor]["hand"]
        return {hand[action["hand_index"]] for action in self.legal() if "hand_index" in action}

    @property
    def attacks(self):
        return {(action["slot"], action["attack_type"]) for action in self.legal("attack")}

    @property
    def options(self):
        """The cards that a choice offers."""
        return {card for card, name in self.view["names"].items() if self._labelled(f"{name} (")}

    def _labelled(self, start, word=""):
        return [a for a in self.legal() if a["label"].startswith(start) and word in a["label"]]

    def _take(self, actions, wanted):
        labels = [action["label"] for action in self.legal()]
        assert len(actions) == 1, f"{len(actions)} actions match {wanted}; {self.asks} offers {labels}"
        self.batch = self._pool.step([actions[0]["id"]])
        del self.view
        if self.asks == "counter" and len(self.legal()) == 1 and not self._patient:
            self.decline()

    def restore(self, wanted=True):
        """Replaces the game with a snapshot of itself, which goes by its state since its record is cut."""
        if wanted:
            snapshot = repacked(
                self._pool.snapshot(), lambda content: content["games"][0]["episode"].update(actions=[])
            )
            self.batch = self._pool.restore(None, snapshot)
            vars(self).pop("view", None)

    def do(self, family, **parameters):
        self._take(self.legal(family, **parameters), (family, parameters))

    def from_hand(self, family, card, **parameters):
        hand = self.view["players"][self.actor]["hand"]
        actions = [a for a in self.legal(family, **parameters) if hand[a["hand_index"]] == card]
        self._take(actions, (family, card))

    def play(self, card, slot=None):
        """A character to `slot`; or an event, a climax or a counter, as the moment allows."""
        if slot is not None:
            return self.from_hand("main_play_character", card, slot=slot)
        families = {"climax": "climax_play", "counter": "counter_play"}
        return self.from_hand(families.get(self.asks, "main_play_event"), card)

    def use(self, slot, ability=0):
        self.do("main_activate_ability", slot=slot, ability_index=ability)

    def move(self, from_slot, to_slot):
        self.do("main_move", from_slot=from_slot, to_slot=to_slot)

    def attack(self, slot, attack_type="direct"):
        self.do("attack", slot=slot, attack_type=attack_type)

    def level_up(self, card=PLAIN):
        self._take(self._labelled(f"Level up with {self.view['names'][card]}"), card)

    def encore(self, slot):
        self.do("encore_pay", slot=slot)

    def let_go(self, slot):
        self.do("encore_decline", slot=slot)

    def decline(self):
        self.do("pass")

    def _agree(self, prompt):
        assert self.asks == prompt, f"expected {prompt}, not {self.view['decision']}"
        self.do("choice_select")

    def accept(self):
        self._agree("may")

    def pay(self):
        self._agree("pay")

    def take(self, count):
        """Goes `count` cards into an "up to"."""
        for _ in range(count):
            self._agree("more")

    def pick(self, *cards):
        for card in cards:
            self._take(self._labelled(f"{self.view['names'][card]} ("), card)

    def pick_at(self, slot, whose="your"):
        """Picks a character on the stage; `whose` is "your" or "opponent's", as the actor sees it."""
        self.choose(f"({whose} {_SLOTS[slot]})")

    def place(self, slot):
        self.choose(f"To your {_SLOTS[slot]}")

    @property
    def slots(self):
        """The slots that a choice offers."""
        return {slot for slot, name in enumerate(_SLOTS) if self._labelled(f"To your {name}")}

    def choose(self, words):
        """Takes the one action with `words` in its label."""
        self._take(self._labelled("", words), words)

    def resolve(self, card, words=""):
        """Of the abilities on offer, takes the one of `card` that has `words` in its text."""
        self._take(self._labelled(f"{self.view['names'][card]}:", words), (card, words))

    def skip_to(self, phase, turn=None):
        """Passes, and lets reversed characters go, up to the first decision of that phase."""
        while self.view["phase"] != phase or turn not in (None, self.view["turn"]):
            self._take((self.legal("pass") or self.legal("encore_decline"))[:1], "a way to do nothing")
