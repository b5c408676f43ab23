"""Hit points, dying, and the morale reminders that go with them."""

from typing import Any

from tracker.core.asks import Roll
from tracker.core.commands import Args
from tracker.core.dice import die
from tracker.core.errors import MAX_NUMBER, Refusal
from tracker.core.events import Changed, Fact
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say
from tracker.rules.umerica.sheet import UmericaSheet

MORALE_DC = 11
_ABILITIES = ("strength", "agility", "stamina")


def falling(scene: Scene[UmericaSheet], sheet: UmericaSheet) -> dict[str, Any]:
    """The fields that change on reaching 0 hit points."""
    return {
        "hp": 0,
        "dying_until": min(MAX_NUMBER, scene.state.round + sheet.level)
        if sheet.level
        else None,
    }


def announce_fall(scene: Scene[UmericaSheet], who: str, by: str) -> Rule[None]:
    yield Fact(kind="down", who=who, by=by)
    if (last_round := scene.sheet(who).dying_until) is None:
        yield Fact(kind="death", who=who, by=by)
        level = ", being level 0" if scene[who].side == "party" else ""
        yield lambda: say(scene.name(who), Span(" dies", "bad"), level, ".", joins=True)
    else:
        deadline = scene.secret(f": heal by the end of round {last_round}", who)
        yield say(scene.name(who), Span(" is dying", "bad"), deadline, ".", joins=True)


def lose_hit_points(
    scene: Scene[UmericaSheet], who: str, amount: int, by: str = ""
) -> Rule[None]:
    sheet = scene.sheet(who)
    if not amount:
        return
    yield Fact(kind="damage", who=who, by=by, amount=amount)
    if sheet.hp > amount:
        yield Changed(who=who, fields={"hp": sheet.hp - amount})
    elif sheet.hp:
        yield Changed(who=who, fields=falling(scene, sheet))
        yield from announce_fall(scene, who, by)
    if (
        sheet.hp
        and scene[who].side == "foes"
        and (cause := _morale_cause(scene, who, sheet.hp))
    ):
        yield say(Span(f"Morale: {cause}.", "warn"), gm=True, joins=True)


def _morale_cause(scene: Scene[UmericaSheet], who: str, hp_before: int) -> str:
    sheet, victim = scene.sheet(who), scene[who]
    if sheet.hp and not sheet.hp * 2 <= sheet.max_hp < hp_before * 2:
        return ""
    # A foe who belongs to no group takes heart from the whole side.
    group = victim.group.casefold()
    band = [
        c
        for c in scene.state.combatants.values()
        if c.side == "foes" and group in ("", c.group.casefold())
    ]
    down = sum(member.status != "ok" for member in band)
    if sheet.hp:
        return (
            f"{victim.short_name} is at half hit points"
            if len(band) == 1 or not group
            else ""
        )
    name = f"the {victim.group} group" if group else "the foes"
    if down == len(band):
        return ""
    if (down - 1) * 2 < len(band) <= down * 2:
        return f"half of {name} down"
    return f"first death among {name}" if down == 1 else ""


def damage(scene: Scene[UmericaSheet], who: str, amount: int) -> Rule[None]:
    hp = scene.sheet(who).hp
    yield say(
        scene.name(who),
        " takes ",
        scene.secret(f"{amount} ", who),
        "damage",
        scene.secret(f": {hp}→{max(0, hp - amount)} hp", who),
        ".",
    )
    yield from lose_hit_points(scene, who, amount)


def _one_less(sheet: UmericaSheet, ability: str) -> dict[str, int]:
    """A score of 0 was never entered, and stays so."""
    score = getattr(sheet, ability)
    return {ability: max(1, score - 1)} if score else {}


def heal(scene: Scene[UmericaSheet], who: str, amount: int) -> Rule[None]:
    sheet = scene.sheet(who)
    hp = min(sheet.max_hp, sheet.hp + amount)
    rises = hp and not sheet.hp
    yield Changed(
        who=who,
        fields={
            "hp": hp,
            **({"dying_until": None, **_one_less(sheet, "stamina")} if rises else {}),
        },
    )
    yield say(
        scene.name(who),
        " heals",
        scene.secret(f" {hp - sheet.hp}: {sheet.hp}→{hp} hp", who),
        ".",
    )
    if rises:
        yield say(scene.name(who), " gets up, 1 Stamina poorer.", joins=True)


def bleed_out(scene: Scene[UmericaSheet]) -> Rule[None]:
    for who in scene.state.combatants:
        sheet = scene.sheet(who)
        if (
            not sheet.hp
            and sheet.dying_until is not None
            and sheet.dying_until <= scene.state.round
        ):
            yield Changed(who=who, fields={"dying_until": None})
            yield Fact(kind="death", who=who)
            yield say(scene.name(who), Span(" bleeds out and dies.", "bad"), joins=True)


def roll_the_body(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    sheet, name = scene.sheet(who), scene[who].short_name
    if sheet.status != "dead":
        raise Refusal(
            f"{name} is not dead"
            + (": heal them instead" if sheet.status == "dying" else "")
        )
    if sheet.body_rolled:
        raise Refusal(f"{name}'s body has already been rolled")
    if not sheet.luck:
        raise Refusal(f"{name} has no Luck to roll under: set luck= first")
    face = yield Roll(
        "roll", who, die(20), "the Luck check", goal=f"{sheet.luck} or less"
    )
    arithmetic = scene.secret(f": {face} vs Luck {sheet.luck}", who)
    if face > sheet.luck:
        yield Changed(who=who, fields={"body_rolled": True})
        yield say(scene.name(who), " is truly dead", arithmetic, ".")
        return
    ability = _ABILITIES[
        (
            yield Roll(
                "ability", who, die(3), "the loss (1 Strength, 2 Agility, 3 Stamina)"
            )
        )
        - 1
    ]
    yield Changed(who=who, fields={"hp": 1, **_one_less(sheet, ability)})
    yield say(
        scene.name(who),
        Span(" is alive", "good"),
        arithmetic,
        scene.secret(f", with 1 hp and -1 {ability.title()}", who),
        ".",
    )
