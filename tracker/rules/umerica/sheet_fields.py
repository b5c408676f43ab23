"""A sheet as fields: what `add` and `set` take, and what files and the JSON hold."""

from typing import Any

from tracker.core.commands import Args, Param, flag
from tracker.core.dice import parse_dice
from tracker.core.errors import BadField
from tracker.core.events import Changed
from tracker.core.hit_points import (
    HP,
    MAX_HP,
    TEMP_HP,
    edited_hit_points,
    first_hit_points,
    hit_points_of_a_copy,
)
from tracker.core.initiative import INIT_MOD
from tracker.core.items import need, put, with_another
from tracker.core.limits import MAX_NUMBER
from tracker.core.modifiers import bonus
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.text import say
from tracker.core.values import between, or_none, read_dice, read_name, read_number
from tracker.rules.umerica.abilities import (
    lowered_abilities,
    score_fields,
    short_ability,
)
from tracker.rules.umerica.armor import armor_class, armor_die, burden
from tracker.rules.umerica.dice_chain import read_action_dice, read_deed_die, read_die
from tracker.rules.umerica.health import announce_fall, fields_at_zero_hp
from tracker.rules.umerica.items import Piece
from tracker.rules.umerica.options import count_param, labelled
from tracker.rules.umerica.sheet import (
    ABILITIES,
    CASTERS,
    PHYSICAL,
    PRINTED_ARMOR,
    UmericaSheet,
    read_caster,
    sheet_of,
)
from tracker.rules.umerica.wearing import check_shields


def _score(name: str, help: str = "") -> Param:
    label = name.title()
    help = help or f"the {label} score"
    return count_param(name, help, label=label, changed_by="drain or rest")


_COUNT = between(0)
_DIE = or_none(read_die)
_CLASSIC = "on the sheet, under the plain DCC armor rule"
_LOST = "lost for good; set it to 0 once you have retyped the bonuses"
# What `add` and `set` take, the most used first.
FIELDS = (
    HP,
    labelled("level", "Level", _COUNT, "level 0 dies at 0 hit points", first=True),
    labelled("luck", "Luck", _COUNT, "the Luck score", first=True, changed_by="burn"),
    labelled("ref", "Reflex", read_number, "Reflex save; part of AC", first=True),
    labelled(
        "ac",
        "AC",
        or_none(read_number),
        "the AC from a stat block; 10 + Reflex if left out",
        changed_by="effect",
        first=True,
    ),
    labelled(
        "armor",
        "Armor Die",
        _DIE,
        "the Armor Die from a stat block, such as d6",
        first=True,
    ),
    flag(
        "natural",
        "the Armor Die is hide or scales, and cannot be taken off",
        label="Natural armor",
    ),
    INIT_MOD,
    MAX_HP,
    labelled("fort", "Fortitude", read_number, "Fortitude save"),
    labelled("will", "Will", read_number, "Will save; also for morale"),
    labelled("ac_bonus", "AC bonus", read_number, "extra AC from race or magic"),
    labelled("act", "Action dice", read_action_dice, "action dice, such as 2d20"),
    labelled("deed", "Deed die", or_none(read_deed_die), "the deed die, such as d3"),
    labelled(
        "threat",
        "Threat range",
        between(2, 20),
        "the lowest d20 roll that is a critical, such as 19",
    ),
    labelled("crit_die", "Crit die", read_dice, "the die rolled on the crit table"),
    labelled(
        "crit_table",
        "Crit table",
        or_none(read_name),
        "which crit table; I if left out, or M for monsters",
    ),
    labelled("luck_die", "Luck die", _DIE, "a thief's Luck die"),
    Param("arms", "how many arms; with more than 2, two shields may be used", _COUNT),
    labelled("hd", "Hit dice", _COUNT, "hit dice; breaks initiative ties"),
    _score("agility", "breaks initiative ties first"),
    *map(_score, ("strength", "stamina", "personality", "intelligence")),
    Param("caster", "wizard or cleric", or_none(read_caster), hints=lambda *_: CASTERS),
    labelled(
        "spell_check",
        "Spell check",
        read_number,
        "the spell check bonus, before armor's penalty",
    ),
    Param("disapproval", "a cleric's natural roll at or under this fails", between(1)),
    labelled(
        "hit_die", "Hit die", _DIE, "the die for a new level, and for laying on hands"
    ),
    flag("halfling", "Luck counts double, and can be lent"),
    flag("vehicle", "a vehicle is wrecked at 0 hit points"),
    TEMP_HP,
    labelled("xp", "XP", _COUNT, "experience points", changed_by="xp"),
    flag("surprised", "cannot act in round 1"),
    labelled("fumble_die", "Fumble Die", read_die, f"the Fumble Die {_CLASSIC}"),
    labelled(
        "check_penalty", "Check penalty", read_number, f"the check penalty {_CLASSIC}"
    ),
    labelled("max_luck", "Full Luck", _COUNT, "Luck before any was burned"),
    *(
        labelled(
            f"max_{x}",
            f"Full {short_ability(x)}",
            _COUNT,
            f"{x.title()} before any drain",
        )
        for x in ABILITIES
    ),
    *(
        labelled(
            f"lost_{x}", f"Lost {short_ability(x)}", _COUNT, f"{x.title()} {_LOST}"
        )
        for x in PHYSICAL
    ),
)


# A spreadsheet's row with a value in one of these columns joins the party.
CHARACTER_COLUMNS = ("luck",)
# The other names that spreadsheets and typed sheets use for each key.
COLUMN_NAMES = {
    "luck": "lck, luc, luk",
    "agility": "agi, agl, agil",
    "stamina": "sta, stam",
    "personality": "per, pers",
    "fort": "fortitude, fort save, fortitude save, frt",
    "ref": "reflex, reflexes, ref save, reflex save",
    "will": "willpower, will save, wil",
    "saves": "sv, saving throws",
    "armor": "armor die, armor worn, armor pieces, pieces",
    "act": "action die, action dice, attack dice, actions",
    "crit_die": "crit, crit die/table, crit die and table",
    "threat": "threat range, crit range",
    "deed": "deed die",
    "fumble_die": "fumble",
    "spell_check": "spellcheck bonus, spell check bonus",
    "disapproval": "disapproval range",
    "class": "class/level, class and level, calling",
    "spells": "spells known, known spells, spell list, spell",
    "routine": "attack routine",
    "special": "sp, special abilities, specials, abilities",
    "weapon": "occupation weapon",
    "melee": "melee attack, melee bonus",
    "ranged": "missile, missile attack, ranged attack, missile bonus, ranged bonus",
    "weapon_ammo": "ammunition, magazine",
    "base_attack": "base attack mod, bab",
    "thief_ability": "",
    "lucky_sign": "birth augur, augur, lucky roll",
    "trade_good": "trade goods",
    "equipment": "gear",
    "speed": "mv, move, movement, spd",
    "alignment": "al, align",
}

Fields = dict[str, Any]
_BOOKKEEPING = {"deed_round", "deed_face"}


def _full_scores(sheet: UmericaSheet) -> Fields:
    return {f"max_{ability}": sheet.full_score(ability) for ability in ABILITIES}


def sheet_json(state: State, who: Combatant) -> Fields:
    """The sheet in the JSON output, with its AC, Armor Die and burden worked out."""
    sheet = sheet_of(who)
    load = burden(state, sheet)
    sides = armor_die(state, sheet)
    worked_out = {
        "ac": armor_class(sheet) + bonus(who, "ac"),
        "armor_die": f"d{sides}" if sides else None,
        "fumble_die": f"d{load.fumble_die}",
        "check_penalty": load.check_penalty,
        "immobilized": load.immobilized,
    }
    stored = sheet.model_dump(mode="json", exclude=_BOOKKEEPING)
    return stored | _full_scores(sheet) | worked_out


def form_values(sheet: UmericaSheet) -> Fields:
    """The values with which the edit form opens. A printed AC includes the shield."""
    values = dict(sheet) | _full_scores(sheet)
    if sheet.ac is not None:
        values["ac"] = sheet.ac + sheet.shield_bonus
    values["armor"] = None
    values["natural"] = any(piece.printed and piece.natural for piece in sheet.pieces)
    return values


def written_sheet(sheet: UmericaSheet) -> Fields:
    """The fewest fields from which `new_sheet` makes this sheet again."""
    fields = sheet.model_dump(mode="json", exclude_defaults=True, exclude=_BOOKKEEPING)
    for name in ("hp", "luck", *ABILITIES):
        if getattr(sheet, f"max_{name}") == getattr(sheet, name):
            fields.pop(f"max_{name}", None)
    if "pack" in fields:
        fields["pack"] = fields.pop("pack")  # the pack is written last
    for place in fields.keys() & {*sheet.portable, "pack"}:
        fields[place] = [thing.written() for thing in getattr(sheet, place)]
    return fields


def between_fights(sheet: UmericaSheet) -> UmericaSheet:
    """The sheet for the next fight, without what was counted in this fight's rounds."""
    # Rounds count from 1 again, so the dying get their whole time once more.
    clock = sheet.level if sheet.status == "dying" else None
    counted = dict.fromkeys(_BOOKKEEPING, 0)
    return sheet.but(surprised=False, dying_until=clock, **counted)


def fresh_copy(sheet: UmericaSheet) -> Fields:
    """The fields of an unhurt, rested and fully loaded copy, for the library."""
    places = (*sheet.portable, "pack", "spells", "powers")
    whole = sheet.but(
        hp=sheet.max_hp,
        temp_hp=0,
        luck=sheet.max_luck,
        disapproval=1,
        dying_until=None,
        body_rolled=False,
        surprised=False,
        **{key: tuple(x.restored() for x in getattr(sheet, key)) for key in places},
        **{ability: sheet.full_score(ability) for ability in ABILITIES},
    )
    fields = written_sheet(whole)
    if sheet.hit_dice:
        fields["hd"] = sheet.hd  # even if 0, or `new_sheet` would count the dice
    fields.pop("hit_dice", None)
    return fields | hit_points_of_a_copy(sheet.hit_dice, sheet.max_hp)


_NATURAL_WHAT = "natural describes a printed Armor Die: give armor=d6 too"


def _printed_piece(die: object, natural: object) -> Piece:
    """The one piece that stands for a stat block's Armor Die, as in `armor=d6`."""
    name = "hide" if natural else PRINTED_ARMOR
    rating = read_die(str(die))
    return Piece.model_validate({"name": name, "rating": rating, "natural": natural})


def _moved_along(before: UmericaSheet, ability: str, score: int) -> int:
    """The full score after `set` changes the current one.

    The drain stays the same size: `strength=8` turns 10/12 into 8/10. A score at or
    above the full one ends the drain.
    """
    full = before.full_score(ability)
    if score >= full:
        return score
    return min(MAX_NUMBER, score + full - before.score(ability))


def _scores(
    sheet: UmericaSheet, given: Args, before: UmericaSheet | None = None
) -> Fields:
    """The fields for the typed ability scores, with their full scores and losses."""
    fields: Fields = {}
    for ability in ABILITIES:
        full_key = f"max_{ability}"
        if ability not in given and full_key not in given:
            continue
        score = sheet.score(ability)
        full = score
        if full_key in given:
            full = sheet.score(full_key)
        elif before is not None:
            full = _moved_along(before, ability, score)
        if ability in given and full < score:
            raise BadField(ability, f"{ability}={score} is above {full_key}={full}")
        fields |= score_fields(ability, min(score, full), full)
        lost_key = f"lost_{ability}"
        if before is not None and before.lost(ability) and lost_key not in given:
            # The printed numbers still hold the modifier of the score before the loss.
            printed = before.full_score(ability) + before.lost(ability)
            fields[lost_key] = max(0, printed - full) if full else 0
    return fields


def new_sheet(label: str, fields: Args) -> Rule[UmericaSheet]:
    """Makes a sheet from the fields of `add` or a file, and rolls any hit dice."""
    values = dict(fields)
    hit_points = yield from first_hit_points(label, values)
    dice = parse_dice(str(values["hp"]))
    if dice.sides:
        values = {"hd": len(dice.sides), "hit_dice": str(dice)} | values
    armor = values.pop("armor", None)
    natural = values.pop("natural", False)
    if natural and not armor:
        raise BadField("natural", _NATURAL_WHAT)

    sheet = UmericaSheet.model_validate(values | hit_points)
    pieces: tuple[Piece, ...] = (_printed_piece(armor, natural),) if armor else ()
    for piece in sheet.pieces:
        pieces = with_another(pieces, piece)
    check_shields(pieces, sheet.arms, label)
    return sheet.but(
        max_luck=max(sheet.luck, sheet.max_luck),
        pieces=pieces,
        routine=tuple(need(sheet.weapons, name, label).name for name in sheet.routine),
        **_scores(sheet, fields),
    )


def _reprinted(sheet: UmericaSheet, given: Args) -> tuple[Piece, ...]:
    """The pieces after `armor=` or `natural` has changed the printed Armor Die."""
    old = next((piece for piece in sheet.pieces if piece.printed), None)
    others = tuple(piece for piece in sheet.pieces if piece is not old)
    natural = given.get("natural", bool(old and old.natural))
    if given.get("armor"):
        return with_another(others, _printed_piece(given["armor"], natural))
    if "armor" in given:
        return others
    if not old:
        raise BadField("natural", _NATURAL_WHAT)
    return put(sheet.pieces, old.but(natural=natural))


def _tell_full_scores(
    scene: Scene[UmericaSheet], who: str, before: UmericaSheet, given: Args
) -> Rule[None]:
    """Tells the GM when setting a drained score has also moved its full score."""
    after = scene.sheet(who)
    for ability in lowered_abilities(before):
        old = before.full_score(ability)
        new = after.full_score(ability)
        if old != new and f"max_{ability}" not in given:
            moved = f"Full {ability.title()} {old}→{new}: max_{ability}= sets it."
            yield say(moved, gm=True, joins=True)


def edit_sheet(scene: Scene[UmericaSheet], who: str, fields: Args) -> Rule[None]:
    """Carries out `set`. Setting `hp=0` fells someone, and more than 0 revives them."""
    sheet = scene.sheet(who)
    changes = {key: fields[key] for key in fields if key not in ("armor", "natural")}
    if "armor" in fields or "natural" in fields:
        changes["pieces"] = _reprinted(sheet, fields)
    if "arms" in fields:
        check_shields(sheet.pieces, fields["arms"], scene[who].short_name)
    if fields.get("ac") is not None:
        # What is typed is the AC as it stands, with any shield already carried.
        changes["ac"] -= sheet.shield_bonus
    if "luck" in fields or "max_luck" in fields:
        luck = fields.get("luck", sheet.luck)
        changes["max_luck"] = max(luck, fields.get("max_luck", sheet.max_luck))
    changes |= yield from edited_hit_points(scene, who, fields)
    changes |= _scores(sheet.but(**changes), fields, before=sheet)

    falls = sheet.hp and changes.get("hp") == 0
    if falls:
        changes |= fields_at_zero_hp(scene, sheet.but(**changes))
    elif changes.get("hp") and not sheet.hp:
        changes |= {"dying_until": None, "body_rolled": False}
    elif changes.get("vehicle"):
        changes["dying_until"] = None
    yield Changed(who=who, fields=changes)
    yield from _tell_full_scores(scene, who, sheet, fields)
    if falls:
        yield from announce_fall(scene, who, "")
