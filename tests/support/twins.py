"""Two fights that are played alike in the open, each with secrets of its own."""

from contextlib import suppress
from random import Random

from tracker.core.errors import Refusal
from tracker.fight import Question, Session
from tracker.hosting.web.seat import PageSeat
from tracker.reports.page.document import Page
from tracker.reports.post import post_of

PLAYERS = ("ann", "kim", "lee")
# Each takes, or shifts, a label that someone in the open would have had.
_SECRET_NAMES = ("Mutant", "Mole", "Meg Shade", "Orc", "Rat", "Innkeeper", "Lurker")


class Twin:
    """`roles` has the GM's label for each combatant of the open script.

    With no `rng` the fight has no secrets at all.
    """

    def __init__(self, fight, rng=None):
        self.fight = fight
        self.rng = rng
        self.roles = {}
        self.hidden = []
        self.gm = Session(fight)
        self.seats = {player: Session(fight, player) for player in PLAYERS}
        self.page = PageSeat(Session(fight, "ann"), "page")
        self.live_page = Page(fight, for_players=True)

    def pick(self, usual, *secret):
        return self.rng.choice((usual, *secret)) if self.rng else usual

    def attempt(self, command):
        with suppress(Refusal):
            self.fight.do(command)

    def add(self, words, toughness=400):
        """Returns the new labels."""
        has_wounds = self.fight.system.name == "five-by-five"
        before = set(self.fight.state.order)
        self.fight.do(f"add {words} {'out_at' if has_wounds else 'hp'}={toughness}")
        return [label for label in self.fight.state.combatants if label not in before]

    def cast(self, role, words, toughness=400):
        for number, label in enumerate(self.add(words, toughness)):
            self.roles[f"{role}{number or ''}"] = f"={label}"
            self.attempt(f"weapon ={label} axe damage=1d6")

    def add_hidden(self):
        rng = self.rng
        count = rng.choice(["", "count=2", "count=3"])
        side = rng.choice(["foes", "party", "cultists"])
        name = rng.choice(_SECRET_NAMES)
        words = f'"{name}" {count} side={side} init={rng.randint(1, 30)} hidden'
        self.hidden += self.add(words)

    def prepare_reinforcements(self):
        """Adds and edits some who are due long after the test has ended."""
        side = self.rng.choice(["foes", "party player=ann", "cultists"])
        name = self.rng.choice(_SECRET_NAMES)
        self.add(f'"{name}" count=2 side={side} init=25 arrives=400')
        *_, one, other = self.fight.state.coming
        self.fight.do(f"condition ={one} waiting")
        self.fight.do(f"remove ={other}")

    def keep_secrets(self):
        """Does a few things of which players must learn nothing."""
        rng = self.rng
        for _ in range(rng.randint(0, 2) if rng else 0):
            if len(self.hidden) < 2 or rng.random() < 0.1:
                self.add_hidden()
                continue
            if rng.random() < 0.1:
                self.prepare_reinforcements()
            one, other = rng.sample(self.hidden, 2)
            anyone = rng.choice([f"={one}", *self.roles.values()])
            number = rng.randint(1, 30)
            secrets = (
                f"attack ={one} ={other}",
                f"damage ={one} {number}",
                f"set ={one} init={number}",
                f"condition ={one} lurking rounds=2",
                f"condition {anyone} hex{number} hidden rounds=2",
                f"note {anyone} carries key {number}",
                f"count ={one} rage {number}",
                f"power {self.roles.get('ogre')} gaze{number} recharge=5 spent",
                f"effect {anyone} jinx{number} hidden save=will dc={number}",
                f"effect {anyone} doom{number} hidden concentration=={one}",
                f"remove ={one}",
                f"log plan {number}",
                "roll 3d6",
            )
            self.attempt(rng.choice(secrets))

    def set_up(self):
        for _ in range(3):
            self.keep_secrets()
        self.cast("meg", "Meg side=party player=ann init=20")
        self.keep_secrets()
        self.cast("rat", "Rat count=2 side=party player=kim init=15")
        for field in ("luck", "karma"):
            self.attempt(f"set {self.roles['meg']} {field}=9")
        if self.rng:
            self.prepare_reinforcements()
            self.fight.do(f"remove ={self.add('Mutant count=2')[0]}")
            self.fight.do(f"hide {list(self.fight.state.combatants)[-1]}")
        self.cast("orc", f"Orc init={self.pick(10, 11)}", self.pick(500, 600))
        self.cast("mutant", "Mutant count=2 init=7")
        self.cast("ogre", f"Ogre init=4 side={self.pick('foes', 'traitors')}")
        for number in ("ac", "will", "init_mod", "karma"):
            self.attempt(f"set {self.roles['ogre']} {number}={self.pick(3, 5, 8)}")
        for secret in ("saves=dex+", "morale=", "immune=acid", "resist=cold"):
            self.attempt(f"set {self.roles['orc']} {secret}{self.pick(3, 5, 8)}")
        name = self.pick("Innkeeper", "Doppelganger", "Vampire")
        (self.disguised,) = self.add(f"{name} init=2 hidden")
        self.fight.do(f"set ={self.disguised} name=Innkeeper")

    @property
    def is_hidden_up(self):
        state = self.fight.state
        return bool(state.active) and state.combatants[state.active].hidden

    def pass_hidden_turns(self):
        while self.is_hidden_up:
            self.fight.do("next")

    def gm_does(self, command):
        """`command` names combatants by role, as in `damage {meg} 2`."""
        try:
            self.fight.do(command.format_map(self.roles))
        except Refusal:
            return "refused"
        return "done"

    def seat_does(self, player, command):
        """All that the seats are sent, for the command and then for its questions."""
        try:
            step = self.seats[player].begin(command)
        except Refusal as refusal:
            return [str(refusal)]
        return self._answered(self.seats[player], step) + self.finish()

    def _answered(self, seat, step):
        heard = [repr(step)]
        while isinstance(step, Question):
            heard.append(self.page.frame().get("question"))
            step = seat.answer()
            heard.append(repr(step))
        return heard

    def gm_begins(self, command):
        """A command from the GM's screen, which stops for the players' dice."""
        with suppress(Refusal):
            self.gm.begin(command.format_map(self.roles))
        if self.gm.question and self.gm.question.asked_of:
            self.gm.pause()
        return [post_of(self.fight).questions, *self.finish()]

    def finish(self):
        heard = []
        while self.fight.waiting_for() or self.gm.question:
            for seat in self.seats.values():
                seat.refresh()
                if question := seat.incoming():
                    heard += self._answered(seat, question)
            self.gm.refresh()
            if self.gm.question or self.gm.incoming():
                self.gm.answer()
                if self.gm.question and self.gm.question.asked_of:
                    self.gm.pause()
        return heard


class SharedDice:
    """Stands in for `Random`, so that a roll depends on no label or entry number."""

    def __init__(self):
        self.step = 0

    def __call__(self, seed):
        key = seed.rpartition(":")[2].rpartition(".")[2]
        return Random(f"{self.step}:{key}")
