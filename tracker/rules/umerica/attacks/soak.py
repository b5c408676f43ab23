"""Damage meets armor."""

from tracker.core.asks import Merge, Roll
from tracker.core.combat import roll_amount
from tracker.core.commands import LIVING, Args, CommandSpec, flag
from tracker.core.dice import die
from tracker.core.events import fact
from tracker.core.resistance import SCALING, scaled
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say
from tracker.core.verbs import AMOUNT, ROLLED_AMOUNT
from tracker.rules.umerica.armor.breakage import (
    CRIT_LOSE_ANSWER,
    LOSE_ANSWER,
    damage_armor,
    feeble_pieces,
)
from tracker.rules.umerica.armor.numbers import armor_die, flat_soak
from tracker.rules.umerica.attacks import wording
from tracker.rules.umerica.attacks.blow import Blow
from tracker.rules.umerica.health import lose_hit_points
from tracker.rules.umerica.sheet import UmericaSheet

SOAK_ANSWERS = {"soak": "the Armor Die", **LOSE_ANSWER}


def land(scene: Scene[UmericaSheet], target: str, blow: Blow) -> Rule[int]:
    """Gives the damage that the armor let through."""
    sheet = scene.sheet(target)
    worn = tuple([(piece.rating, piece.destroyed) for piece in sheet.pieces])
    yield Merge(("land", blow.stage, blow.amount, worn))

    face = 0
    if sides := armor_die(scene.state, sheet):
        goal = f"{blow.amount} damage"
        face = yield Roll("soak", target, die(sides), "the Armor Die", goal=goal)
    flat = flat_soak(scene.state, sheet)
    through = max(0, blow.amount - face - flat)
    if soaked := blow.amount - through:
        yield fact(kind="soak", who=target, by=blow.by, amount=soaked)
    yield lambda: wording.landed(scene, target, blow, (face, flat), through)

    breaks = face == 1 or (face == 2 and bool(feeble_pieces(sheet)))
    yield Merge(("soaked", blow.stage, through, breaks, worn))
    if breaks:
        yield from damage_armor(scene, target, "lose", blow.by)
    taken = blow.taken(through)
    if blow.dealt is None and (blow.how or scene[target].conditions):
        taken = yield from scaled(scene, target, through, blow.how)
    yield from lose_hit_points(scene, target, taken, blow.by)
    return blow.taken(through)


def strike(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    amount = yield from roll_amount(args["amount"], "roll")
    for target in args["targets"]:
        scene.must_reach(target)
        if args.get("crit"):
            yield fact(kind="critical", who=target)
            critical = Span("critical", "critical")
            yield say("A ", critical, " strikes ", scene.name(target), ".")
            yield from damage_armor(scene, target, "crit_lose")
        yield from land(scene, target, Blow(amount, how=args))


STRIKE = CommandSpec(
    "strike",
    "Hurt through the armor, with no attack roll",
    params=(LIVING, AMOUNT, flag("crit", "damages armor first"), *SCALING),
    rule=strike,
    answers={**ROLLED_AMOUNT, **CRIT_LOSE_ANSWER, **SOAK_ANSWERS},
    example="strike Meg 7",
    key="s",
    key_help="strike",
)
