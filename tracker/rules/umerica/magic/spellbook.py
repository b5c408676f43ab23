"""Learning and forgetting spells."""

from tracker.core.commands import (
    TARGETS,
    WHO,
    Args,
    CommandSpec,
    Param,
    flag,
    number,
    word,
)
from tracker.core.events import Changed
from tracker.core.items import find, need, put
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import say
from tracker.core.values import between, or_none, read_dice
from tracker.rules.umerica.params import SAVE_KIND
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of
from tracker.rules.umerica.spell import HIGHEST_SPELL_LEVEL, Spell


def _spells_of(state: State, args: Args) -> list[str]:
    """Those that can be cast come first."""
    spells = sheet_of(state.combatants[args["who"]]).spells
    return [spell.name for spell in sorted(spells, key=lambda spell: spell.lost)]


KNOWN_SPELL = word("spell", "one of their spells", options=_spells_of, seat="any")


def learn(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    given = {key: value for key, value in args.items() if key != "targets"}
    for who in args["targets"]:
        spells = scene.sheet(who).spells
        old = find(spells, args["name"])
        spell = Spell.model_validate(old.__dict__ | given if old else given)
        yield Changed(who=who, fields={"spells": put(spells, spell)})
        numbers = ", ".join([f"level {spell.level}", *spell.traits()])
        knows = f" knows {spell.name} ({numbers})."
        yield say(scene.name(who), knows, gm=scene[who].side != "party", joins=True)


SPELL = CommandSpec(
    "spell",
    "Give or change a spell",
    params=(
        TARGETS,
        word("name", "a known name is changed"),
        Param("level", "1 if left out", between(1, HIGHEST_SPELL_LEVEL), first=True),
        Param("damage", "dice, such as 3d6", or_none(read_dice), first=True),
        SAVE_KIND,
        flag("half", "a save takes half, not none"),
        number("bonus", "added to its spell checks"),
        DAMAGE_TYPE,
        flag("lost", "until the next rest"),
    ),
    rule=learn,
    example="spell Meg blaze level=2 damage=3d6 save=reflex half",
)


def forget(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    spells = scene.sheet(who).spells
    spell = need(spells, args["spell"], scene[who].short_name)
    left = tuple(other for other in spells if other is not spell)
    yield Changed(who=who, fields={"spells": left})
    is_foe = scene[who].side != "party"
    yield say(scene.name(who), f" forgets {spell.name}.", gm=is_foe)


FORGET = CommandSpec(
    "forget",
    "Take a spell off the sheet",
    params=(WHO, KNOWN_SPELL),
    rule=forget,
    example="forget Meg spark",
)
