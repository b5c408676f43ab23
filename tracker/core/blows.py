"""What the games' attacks share: the opening words of a blow, and `strike`."""

from collections.abc import Callable, Mapping
from typing import Any

from tracker.core.amounts import AMOUNT, ROLLED_AMOUNT, roll_amount
from tracker.core.commands import LIVING, Args, CommandSpec, Param
from tracker.core.modifiers import terms, total, worked
from tracker.core.scene import Rule, Scene
from tracker.core.text import Line, Span, line

# Deals damage through armor: `land(scene, target, amount, how)`. `scaled` takes `how`.
Landing = Callable[[Scene[Any], str, int, Args], Rule[Any]]


def blow_words(
    scene: Scene[Any], who: str, target: str, weapon: str, hit: bool, critical: bool
) -> Line:
    """A blow in words: `Meg hits Rat with pipe`. An only weapon is not named."""
    verb = Span(" hits " if hit else " misses ")
    if critical:
        verb = Span(" crits ", "critical")
    armed = f" with {weapon}" if len(scene.sheet(who).weapons) > 1 else ""
    return line(scene.name(who), verb, scene.name(target), armed)


def versus_ac(scene: Scene[Any], who: str, target: str, ac: int) -> Line:
    """The end of an attack roll's arithmetic, such as ` vs AC 12+2 cover = 14`."""
    secret = scene.is_secret(who, target)
    effects = terms(scene[target], "ac")
    own_ac = ac - total(*effects)
    return Span(" vs AC ", gm=secret), *worked(own_ac, *effects, gm=secret)


def strike_command(
    land: Landing, params: tuple[Param, ...], answers: Mapping[str, str]
) -> CommandSpec:
    """`strike`, for a game whose `land` takes `params` and may ask for `answers`."""

    def strike(scene: Scene[Any], args: Args) -> Rule[None]:
        amount = yield from roll_amount(args["amount"], "roll")
        for target in args["targets"]:
            scene.must_reach(target)
            yield from land(scene, target, amount, args)

    return CommandSpec(
        "strike",
        "Deal damage that armor reduces",
        params=(LIVING, AMOUNT, *params),
        rule=strike,
        answers={**ROLLED_AMOUNT, **answers},
        example="strike Meg 7",
        key="s",
        see_also={"damage": "to ignore armor", "attack": "to attack"},
        key_help="strike",
    )
