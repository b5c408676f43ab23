"""How the log tells an attack, with its arithmetic."""

from tracker.core.scene import Scene
from tracker.core.text import Line, Sentence, Span, line, say, summed
from tracker.rules.umerica.attacks.blow import Blow, Swing
from tracker.rules.umerica.sheet import UmericaSheet


def _verb(swing: Swing) -> Span:
    if swing.critical:
        return Span(" crits ", "critical")
    return Span(" hits " if swing.hit else " misses ")


def _opening(scene: Scene[UmericaSheet], swing: Swing) -> Line:
    attacker = swing.attacker
    parts = [scene.name(attacker), _verb(swing), scene.name(swing.target)]
    if len(scene.sheet(attacker).weapons) > 1:
        parts.append(Span(f" with {swing.weapon.name}"))
    if swing.burned:
        parts.append(scene.secret(f", burning {swing.burned} Luck", attacker))
    arithmetic = f": {summed(swing.face, *swing.bonuses)} vs AC {swing.ac}"
    return line(*parts, scene.secret(arithmetic, attacker, swing.target))


def swung(scene: Scene[UmericaSheet], swing: Swing) -> Sentence:
    return say(*_opening(scene, swing), ".")


def _working(blow: Blow, soaks: tuple[int, ...], through: int) -> str:
    """All that comes before the damage taken, as in `5+1 - soak 2 = `."""
    terms = blow.terms or (blow.amount - blow.extra,)
    text = "".join(f"{term:+}" for term in terms if term).removeprefix("+") or "0"
    if sum(terms) + blow.extra != blow.amount:
        text = f"({text}, at least 1)"
    if blow.extra:
        text += f" + crit {blow.extra}"
    soaked = [str(soak) for soak in soaks if soak]
    if len(soaked) == 1:
        text += f" - soak {soaked[0]}"
    elif soaked:
        text += f" - soak ({'+'.join(soaked)})"
    text = "" if text == str(through) else f"{text} = "
    if blow.dealt is not None:
        text += f"{through}, ruled "
    return text


def landed(
    scene: Scene[UmericaSheet],
    target: str,
    blow: Blow,
    soaks: tuple[int, ...],
    through: int,
) -> Sentence:
    owners = (blow.by, target) if blow.by else (target,)
    working = scene.secret(_working(blow, soaks, through), *owners)
    taken = blow.taken(through)
    if blow.swing:
        comma = scene.secret(", ", target)
        result = scene.secret(f"{taken} damage", target, style="strong")
        return say(*_opening(scene, blow.swing), comma, working, result, ".")
    result = scene.secret(f"{taken} ", target, style="strong")
    victim = scene.name(target)
    return say(victim, " takes ", working, result, "damage.", joins=bool(blow.by))
