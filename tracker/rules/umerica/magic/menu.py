"""What the screen offers a caster: spells, and a cleric's two powers."""

from tracker.core.state import Combatant
from tracker.core.text import plural
from tracker.core.views import Menu, Move
from tracker.rules.umerica.magic.clerics import CLERIC_DC
from tracker.rules.umerica.sheet import sheet_of
from tracker.rules.umerica.spell import Spell

_SPELLBURN = {"str": "burn_str", "agi": "burn_agi", "sta": "burn_sta"}


def _tip(spell: Spell, *, can_burn: bool) -> str:
    if not can_burn:
        return ""
    if spell.lost:
        price = plural(spell.level, "point")
        return f"lost: burning {price} casts it, as in sta {spell.level}"
    return "sta 2, agi 1 or str 3 spellburns"


def _spell(who: Combatant, spell: Spell) -> Move:
    can_burn = sheet_of(who).caster == "wizard"
    return Move(
        name=spell.name,
        verb="cast",
        args={"who": who.label, "spell": spell.name},
        detail=", ".join([f"{spell.dc}+", *spell.traits()]),
        aim="enemies" if spell.damage or spell.save else "",
        spent=spell.lost,
        tip=_tip(spell, can_burn=can_burn),
        short_keys=_SPELLBURN if can_burn else {},
    )


def _powers(who: Combatant) -> list[Move]:
    own = {"who": who.label}
    return [
        Move(
            name="lay on hands",
            verb="lay",
            args=own,
            detail=f"{CLERIC_DC}+",
            aim="ally",
            tip="adjacent or opposed, for another alignment",
        ),
        Move(
            name="turn unholy",
            verb="turn",
            args=own,
            detail=f"{CLERIC_DC}+",
            tip="name any who must save against it",
        ),
    ]


def _moves(who: Combatant) -> list[Move]:
    """A lost spell keeps its place, so that each keeps its number all evening."""
    sheet = sheet_of(who)
    if not sheet.caster:
        return []
    spells = [_spell(who, spell) for spell in sheet.spells]
    return _powers(who) + spells if sheet.caster == "cleric" else spells


MAGIC = Menu(
    help="Cast a spell, lay on hands or turn the unholy",
    moves=_moves,
    lacking="has nothing to cast: it takes a Caster on the sheet, and a spell",
)
