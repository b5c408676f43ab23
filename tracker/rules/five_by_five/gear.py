"""JOINED: say what this module is."""

from typing import Any

from tracker.core.commands import TARGETS, Args, CommandSpec, Param, word
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.items import find, put
from tracker.core.printed.record import Record
from tracker.core.printed.record_fields import LIST_SEPARATOR
from tracker.core.printed.record_weapons import take_weapon_cells
from tracker.core.printed.text import at_line, split_outside_brackets
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.scene import Rule, Scene
from tracker.core.text import say
from tracker.rules.five_by_five.ranks import read_rank, read_sure_rank, split_notation
from tracker.rules.five_by_five.sheet import (
    RANK,
    UNARMED,
    FiveSheet,
    Weapon,
    rank_param,
)

# JOINED rules.five_by_five.records: The cells of a spreadsheet that hold a thing and
# its rank, as `axe (JoW)` does.


_UNRANKED = "Un"


def _name_and_rank(text: str) -> tuple[str, str | None]:
    """From `axe (JoW)`, `axe: Journeyman`, a rank alone or a name alone."""
    name, _, last = text.replace("(", " (").rpartition(" ")
    try:
        return name.strip(" :,-"), read_sure_rank(last)
    except Refusal:
        return text, None


def _read_weapons(record: Record) -> None:
    for cells in take_weapon_cells(record):
        listed = cells.pop("name", None)
        column = cells.pop("rank", None)
        names = listed.text if listed else "weapon"
        for text in split_outside_brackets(names, LIST_SEPARATOR):
            name, rank = _name_and_rank(text)
            name = name or "weapon"
            if column and not rank:
                rank = column.read(read_rank)
                column = None
            with at_line(record.reading.line, "Weapon"):
                record.reading.arm(name, rank=rank)
            if not rank:
                record.reading.defaults.append(f"{name} at rank {_UNRANKED}")
        for cell in cells.values():
            record.reading.note(f"{cell.label}: {cell.text}", cell.label)


def _read_traits(text: str) -> list[dict[str, str]]:
    traits = []
    for item in split_outside_brackets(text, LIST_SEPARATOR):
        name, rank = _name_and_rank(item)
        if not name or not rank:
            raise Refusal(f"{item} needs a name and a rank, as in climb (Ad)")
        traits.append({"name": name, "rank": rank})
    return traits


def _read_armor(record: Record) -> None:
    """`Leather` begins as the rank Le does, so only a whole rank is taken for one."""
    reading = record.reading
    text = record.take("armor", str)
    if text is None or text.casefold() == "none":
        return
    name, rank = _name_and_rank(text)
    reading.set("armor", rank, default=f"armor at rank {_UNRANKED}")
    if name:
        reading.note(f"Armor: {name}", "the armor's name")


def read_record(record: Record) -> None:
    _read_weapons(record)
    _read_armor(record)
    record.reading.set("traits", record.take("traits", _read_traits))


# JOINED rules.five_by_five.gear: Weapons and armor.


def with_rank_read(fields: Any) -> Any:
    """A weapon's or trait's fields, with the rank of `billy club (ApW)` as its own."""
    if isinstance(fields, str):
        fields = {"name": fields}
    if not isinstance(fields, dict) or "rank" in fields:
        return fields
    name, rank = split_notation(str(fields.get("name")))
    return fields | {"name": name, "rank": rank} if name and rank else fields


def new_sheet(given: Args) -> FiveSheet:
    fields = dict(given)
    for kind in ("weapons", "traits"):
        if isinstance(fields.get(kind), list | tuple):
            fields[kind] = [with_rank_read(each) for each in fields[kind]]
    return FiveSheet.model_validate(fields)


def arm(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    given = {key: value for key, value in args.items() if key != "targets"}
    if "ranked" in given:
        if "rank" in given:
            raise Refusal("rank is given twice")
        given["rank"] = given.pop("ranked")
    given = with_rank_read(given)
    for who in args["targets"]:
        weapons = scene.sheet(who).weapons
        old = find(weapons, given["name"]) or UNARMED
        weapon = Weapon.model_validate(old.__dict__ | given)
        yield Changed(who=who, fields={"weapons": put(weapons, weapon)})
        has = f" has {weapon.name} ({weapon.rank}W)."
        yield say(scene.name(who), has, gm=scene[who].side != "party", joins=True)


WEAPON = CommandSpec(
    "weapon",
    "Give or change a weapon",
    params=(
        TARGETS,
        word("name", "such as club, or club (ApW); a known name is changed"),
        rank_param("rank", "Un to Le", first=True),
        DAMAGE_TYPE,
        word(
            "ranked",
            "the rank again, typed without rank=",
            read_sure_rank,
            required=False,
            label="Or its notation",
        ),
    ),
    rule=arm,
    example='weapon Meg "billy club (ApW)"',
)


def set_armor(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        scene.must_fight(who)
        yield Changed(who=who, fields={"armor": args["rank"]})
        wears = f" wears {args.get('name', 'armor')} ({args['rank']}A)."
        yield say(scene.name(who), wears, gm=scene[who].side != "party", joins=True)


ARMOR = CommandSpec(
    "armor",
    "Change the armor's rank",
    params=(TARGETS, RANK, Param("name", "what it is")),
    rule=set_armor,
    example="armor Meg Jo",
)
