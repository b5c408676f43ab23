"""How the log tells an attack, with its arithmetic."""

from typing import NamedTuple

from tracker.core.scene import Scene
from tracker.core.text import Line, Sentence, Span, line, say, summed
from tracker.rules.umerica.sheet import UmericaSheet


class Swing(NamedTuple):
    """The attack roll. `terms` are the face and all that is added to it."""

    attacker: str
    target: str
    weapon: str
    terms: tuple[int, ...]
    ac: int
    hit: bool
    critical: bool
    deed: int
    burned: int
    offer: int | None


class Blow(NamedTuple):
    """Damage on its way to the armor. With a `swing`, one sentence tells both."""

    terms: tuple[int, ...]
    amount: int
    extra: int = 0
    by: str = ""
    swing: Swing | None = None
    dealt: int | None = None  # the GM overrules the result


def _opening(scene: Scene[UmericaSheet], swing: Swing) -> Line:
    attacker, target = swing.attacker, swing.target
    verb = (
        Span(" crits ", "critical")
        if swing.critical
        else " hits "
        if swing.hit
        else " misses "
    )
    armed = f" with {swing.weapon}" if len(scene.sheet(attacker).weapons) > 1 else ""
    burn = (
        scene.secret(f", burning {swing.burned} Luck", attacker) if swing.burned else ""
    )
    arithmetic = scene.secret(
        f": {summed(*swing.terms)} vs AC {swing.ac}", attacker, target
    )
    return line(scene.name(attacker), verb, scene.name(target), armed, burn, arithmetic)


def swung(scene: Scene[UmericaSheet], swing: Swing) -> Sentence:
    return say(*_opening(scene, swing), ".")


def _working(blow: Blow, soaks: tuple[int, ...], through: int) -> str:
    text = "".join(f"{term:+}" for term in blow.terms if term).removeprefix("+") or "0"
    if sum(blow.terms) + blow.extra != blow.amount:
        text = f"({text}, at least 1)"
    text += f" + crit {blow.extra}" if blow.extra else ""
    if soaked := [str(soak) for soak in soaks if soak]:
        text += (
            f" - soak {soaked[0]}"
            if len(soaked) == 1
            else f" - soak ({'+'.join(soaked)})"
        )
    text = "" if text == str(through) else f"{text} = "
    return text if blow.dealt is None else f"{text}{through}, ruled "


def landed(
    scene: Scene[UmericaSheet],
    target: str,
    blow: Blow,
    soaks: tuple[int, ...],
    through: int,
) -> Sentence:
    working = scene.secret(
        _working(blow, soaks, through), *filter(None, (blow.by, target))
    )
    taken = through if blow.dealt is None else blow.dealt
    if blow.swing:
        result = scene.secret(f"{taken} damage", target, style="strong")
        return say(
            *_opening(scene, blow.swing),
            scene.secret(", ", target),
            working,
            result,
            ".",
        )
    result = scene.secret(f"{taken} ", target, style="strong")
    return say(
        scene.name(target), " takes ", working, result, "damage.", joins=bool(blow.by)
    )
