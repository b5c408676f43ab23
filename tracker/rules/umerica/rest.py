"""A night's rest."""

from typing import Any

from tracker.core.commands import TARGETS, Args, CommandSpec, Param, flag
from tracker.core.conditions import end_conditions
from tracker.core.events import Changed
from tracker.core.scene import Rule, Scene
from tracker.core.state import Condition
from tracker.core.text import plural, say
from tracker.core.values import between
from tracker.rules.umerica.abilities import lowered, score_fields
from tracker.rules.umerica.sheet import ABILITIES, UmericaSheet

_TOLD = {
    "hp": "hp",
    "temp_hp": "temporary hp",
    **{ability: ability.title() for ability in ABILITIES},
    "luck": "Luck",
    "disapproval": "disapproval",
}


def _recovery(sheet: UmericaSheet, nights: int, *, in_bed: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {"temp_hp": 0}
    if sheet.vehicle:
        return fields
    points = nights * (2 if in_bed else 1)
    fields["hp"] = min(sheet.max_hp, sheet.hp + points)
    for ability in lowered(sheet):
        full = sheet.full_score(ability)
        fields |= score_fields(ability, min(full, sheet.score(ability) + points), full)
    if sheet.halfling or sheet.luck_die:
        fields["luck"] = min(sheet.max_luck, sheet.luck + nights * sheet.level)
    fields["disapproval"] = 1
    if any(spell.lost for spell in sheet.spells):
        fields["spells"] = tuple(spell.but(lost=False) for spell in sheet.spells)
    return fields


def _gains(before: UmericaSheet, after: UmericaSheet) -> str:
    gains = [
        f"{name} {getattr(before, field)}→{getattr(after, field)}"
        for field, name in _TOLD.items()
        if getattr(before, field) != getattr(after, field)
    ]
    gains += [f"{spell.name} returns" for spell in before.spells if spell.lost]
    return f": {', '.join(gains)}" if gains else ""


def _ends_with_rest(condition: Condition) -> bool:
    is_timed = bool(condition.anchor)
    return is_timed or condition.name.casefold() == "groggy"


def rest(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    nights = args.get("nights", 1)
    in_bed = args.get("bed", False)
    stay = f" rests {plural(nights, 'night')}{' in bed' if in_bed else ''}"
    for who in args["targets"]:
        before = scene.sheet(who)
        if before.status in ("dying", "dead"):
            yield say(scene.name(who), f" is {before.status}, and gets nothing.")
            continue
        yield Changed(who=who, fields=_recovery(before, nights, in_bed=in_bed))
        gains = scene.secret(_gains(before, scene.sheet(who)), who)
        yield say(scene.name(who), stay, gains, ".")
        yield from end_conditions(scene, who, _ends_with_rest)


REST = CommandSpec(
    "rest",
    "Sleep: hit points, abilities, Luck and spells come back",
    params=(
        TARGETS,
        Param("nights", "1 if left out", between(1, 10_000), first=True),
        flag("bed", "bed rest heals twice as fast"),
    ),
    rule=rest,
    example="rest party nights=2",
)
