"""An add-on game that knows nothing of seats."""

from tracker.core.asks import Roll
from tracker.core.commands import WHO, CommandSpec, number
from tracker.core.dice import die
from tracker.core.events import Changed
from tracker.core.state import Sheet
from tracker.core.system import RuleSystem
from tracker.core.text import line, say
from tracker.core.values import Count, Number


class Darter(Sheet):
    guard: Number = 3
    grit: Count = 20

    @property
    def status(self):
        return "ok" if self.grit else "out"

    @property
    def health(self):
        return self.grit, 20


def drink(scene, args):
    yield Changed(who=args["who"], fields={"grit": 20})
    yield say(scene.name(args["who"]), " drinks.")


class Darts(RuleSystem[Darter]):
    name = "darts"
    title = "Darts"
    sheet_type = Darter
    fields = (number("guard", "the number to hit them"),)
    attack_params = (number("cheat", "added to the throw"),)
    attack_answers = {"throw": "the d6", "duck": "the target's d4"}
    own_commands = (CommandSpec("drink", "Regain all grit", (WHO,), drink),)

    def initiative(self, scene, labels):
        return (yield Roll("init", labels[0], die(6), "initiative"))

    def attack(self, scene, attacker, target, args):
        guard = scene.sheet(target).guard
        face = yield Roll("throw", attacker, die(6), "a throw", goal=str(guard))
        yield say(scene.name(attacker), " throws at ", scene.name(target), ".")
        if face + args.get("cheat", 0) >= guard:
            ducked = yield Roll("duck", target, die(4), "to duck")
            yield from self.damage(scene, target, 4 - ducked)

    def damage(self, scene, who, amount):
        grit = max(0, scene.sheet(who).grit - amount)
        yield Changed(who=who, fields={"grit": grit})
        yield say(scene.name(who), " winces", scene.secret(f": {grit}", who), ".")

    def heal(self, scene, who, amount):
        yield Changed(who=who, fields={"grit": 20})

    def panel(self, state, who, against, width):
        return [line(f"Guard {who.sheet.guard}")]
