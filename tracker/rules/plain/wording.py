"""How the log tells an attack. Players see the party's dice, and no foe's AC."""

from dataclasses import dataclass

from tracker.core.modifiers import Term, terms, worked
from tracker.core.scene import Scene
from tracker.core.text import Line, Sentence, Span, line, say
from tracker.rules.plain.advantage import Thrown, sum_words
from tracker.rules.plain.sheet import PlainSheet, Weapon

Parts = tuple[int | Term, ...]  # of a sum


@dataclass(slots=True)
class Swing:
    """What an attack has come to so far."""

    attacker: str
    target: str
    weapon: Weapon
    thrown: Thrown | None = None  # there is no roll against someone with no AC
    bonuses: Parts = ()
    hit: bool = True
    critical: bool = False
    damage: Parts = ()  # a number, and what is added to it


def _verb(swing: Swing) -> Span:
    if swing.critical:
        return Span(" crits ", "critical")
    return Span(" hits " if swing.hit else " misses ")


def _to_hit(scene: Scene[PlainSheet], swing: Swing) -> Line:
    ac = scene.sheet(swing.target).ac
    if swing.thrown is None or ac is None:
        return ()
    dice_are_secret = scene.is_secret(swing.attacker)
    ac_is_secret = scene.is_secret(swing.attacker, swing.target)
    return line(
        Span(": ", gm=dice_are_secret),
        *sum_words(swing.thrown, swing.bonuses, secret=dice_are_secret),
        Span(" vs AC ", gm=ac_is_secret),
        *worked(ac, *terms(scene[swing.target], "ac"), gm=ac_is_secret),
    )


def _damage(scene: Scene[PlainSheet], swing: Swing) -> Line:
    if not swing.damage:
        return ()
    secret = scene.is_secret(swing.attacker)
    first, *added = swing.damage
    assert isinstance(first, int)
    lead = ", for " if swing.thrown else " for "
    told = line(Span(lead, gm=secret), *worked(first, *added, gm=secret))
    if swing.weapon.type:
        told += line(Span(f" {swing.weapon.type}", gm=secret))
    return told


def tell_swing(scene: Scene[PlainSheet], swing: Swing) -> Sentence:
    has_a_choice = len(scene.sheet(swing.attacker).weapons) > 1
    armed = f" with {swing.weapon.name}" if has_a_choice else ""
    return say(
        scene.name(swing.attacker),
        _verb(swing),
        scene.name(swing.target),
        armed,
        *_to_hit(scene, swing),
        *_damage(scene, swing),
        ".",
    )
