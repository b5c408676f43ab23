"""How the log tells an attack, with its arithmetic.

The players see the party's own dice and sums, without a foe's AC or soak.
"""

from tracker.core.modifiers import Term, spelled_out, terms, total, worked
from tracker.core.resistance import scaled_in_secret
from tracker.core.scene import Scene
from tracker.core.text import OWN_TERM, Line, Sentence, Span, line, plain, say
from tracker.rules.umerica.attacks.blow import Blow, Swing
from tracker.rules.umerica.luck import burned
from tracker.rules.umerica.sheet import UmericaSheet


def _verb(swing: Swing) -> Span:
    if swing.critical:
        return Span(" crits ", "critical")
    return Span(" hits " if swing.hit else " misses ")


def _versus(scene: Scene[UmericaSheet], swing: Swing) -> Line:
    attempt = swing.attempt
    secret = scene.is_secret(attempt.attacker) or scene.is_secret(attempt.target)
    effects = terms(scene[attempt.target], "ac")
    own_ac = swing.ac - total(*effects)
    return line(Span(" vs AC ", gm=secret), *worked(own_ac, *effects, gm=secret))


def _adjustments(swing: Swing) -> str:
    """What was asked for that the sum does not show."""
    args = swing.attempt.args
    if args.get("shift"):
        return f" on a d{swing.sides} (shift {args['shift']:+})"
    return f" on a d{swing.sides}" if args.get("die") else ""


def _opening(scene: Scene[UmericaSheet], swing: Swing) -> Line:
    attacker = swing.attempt.attacker
    secret = scene.is_secret(attacker)
    parts = [scene.name(attacker), _verb(swing), scene.name(swing.attempt.target)]
    if len(scene.sheet(attacker).weapons) > 1:
        parts.append(Span(f" with {swing.attempt.weapon.name}"))
    if swing.burn:
        parts += burned(scene, attacker, swing.burn)
    parts.append(Span(f"{_adjustments(swing)}: ", gm=secret))
    return line(
        *parts, *worked(swing.face, *swing.bonuses, gm=secret), *_versus(scene, swing)
    )


def swung(scene: Scene[UmericaSheet], swing: Swing) -> Sentence:
    return say(*_opening(scene, swing), ".")


def _rolled(blow: Blow, *, gm: bool) -> Line:
    """The damage before armor, as in `5+1 + crit 2`."""
    parts = blow.terms or (blow.amount - blow.extra,)
    first, *hidden = spelled_out(*parts, gm=gm)
    spans = [first._replace(text=first.text.removeprefix("+") or "0"), *hidden]
    if total(*parts) + blow.extra != blow.amount:
        gm = gm or bool(hidden)
        spans = [Span("(", gm=gm), *spans, Span(", at least 1)", gm=gm)]
    if blow.extra:
        spans.append(Span(f" + crit {blow.extra}", gm=first.gm))
    return tuple(spans)


def _soaked(soaks: tuple[int, ...]) -> str:
    soaked = [str(soak) for soak in soaks if soak]
    if len(soaked) > 1:
        return f" - soak ({'+'.join(soaked)})"
    return f" - soak {soaked[0]}" if soaked else ""


def _really_lost(rolled: str, soaked: str, through: int, lost: int | None) -> Line:
    """`5 - soak 2 = 3→6` under a hidden `takes=`. Players read the soak and the 6."""
    return line(
        Span(f"{rolled} - " if soaked else rolled, gm=True),
        *[Span(soaked.removeprefix(" - "), OWN_TERM, gm=True)] * bool(soaked),
        Span("→" if rolled == str(through) else f" = {through}→", gm=True),
        Span(str(lost), "strong"),
    )


def _damage(
    scene: Scene[UmericaSheet],
    target: str,
    blow: Blow,
    soaks: tuple[int, ...],
    through: int,
) -> Line:
    """From the dice to the number taken, as in `5+1 - soak 2 = 4`."""
    soak_is_secret = scene.is_secret(target)
    has_hidden = any(isinstance(term, Term) and term.hidden for term in blow.terms)
    dice_are_secret = scene.is_secret(blow.by or target)
    if has_hidden and not soak_is_secret:
        dice_are_secret = True  # or the sum would not add up for the players
    rolled = _rolled(blow, gm=dice_are_secret)
    result = Span(str(blow.taken(through)), "strong", gm=soak_is_secret)
    working = _soaked(soaks)
    if not soak_is_secret and blow.dealt is None:
        lost = scaled_in_secret(scene, target, through, blow.how)
        if lost not in (None, through):
            return _really_lost(plain(rolled), working, through, lost)
    if working and dice_are_secret and not soak_is_secret and blow.dealt is None:
        return (
            Span(f"{plain(rolled)} - ", gm=True),
            Span(working.removeprefix(" - "), OWN_TERM, gm=True),
            Span(" = ", gm=True),
            result,
        )
    if not working and plain(rolled) == str(through) and blow.dealt is None:
        return (result._replace(gm=soak_is_secret and dice_are_secret),)
    if working or plain(rolled) != str(through):
        working += f" = {through}"
    if blow.dealt is None:
        working = working.removesuffix(str(through))
    else:
        working += ", ruled "
    return (*rolled, Span(working, gm=soak_is_secret or dice_are_secret), result)


def landed(
    scene: Scene[UmericaSheet],
    target: str,
    blow: Blow,
    soaks: tuple[int, ...],
    through: int,
) -> Sentence:
    numbers = _damage(scene, target, blow, soaks, through)
    secret = all(span.gm for span in numbers)
    kind = f"{blow.how['type']} " if blow.how.get("type") else ""
    if blow.swing:
        opening = _opening(scene, blow.swing)
        unit = Span(f" {kind}damage", "strong", gm=secret)
        return say(*opening, Span(", ", gm=secret), *numbers, unit, ".")
    victim = scene.name(target)
    rest = (Span(" ", gm=secret), f"{kind}damage.")
    # The players get their own dice, which are not what a foe takes past its armor.
    verb = " is hit for " if scene.is_secret(target) and not secret else " takes "
    return say(victim, verb, *numbers, *rest, joins=bool(blow.by))
