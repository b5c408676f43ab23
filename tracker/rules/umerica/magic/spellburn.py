"""Spellburn: a wizard's body spent on a spell."""

from tracker.core.commands import Args, Param
from tracker.core.errors import Refusal
from tracker.core.events import Fact
from tracker.core.modifiers import Term
from tracker.core.scene import Rule, Scene
from tracker.core.text import plural
from tracker.core.values import between
from tracker.rules.umerica import abilities
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.spell import Spell

_ABILITIES = {"burn_str": "strength", "burn_agi": "agility", "burn_sta": "stamina"}
SPELLBURN_PARAMS = tuple(
    Param(
        key,
        f"spellburn: +1 for each point of {ability.title()}",
        between(0),
        seat="any",
        label=f"Burn {ability.title()}",
    )
    for key, ability in _ABILITIES.items()
)


def _check_burn(scene: Scene[UmericaSheet], who: str, key: str, points: int) -> None:
    sheet = scene.sheet(who)
    name = scene[who].short_name
    ability = _ABILITIES[key]
    if sheet.caster != "wizard":
        raise Refusal(f"only a wizard can spellburn: leave {key}= out")
    abilities.must_have(scene, who, ability)
    score = sheet.score(ability)
    if points > score:
        raise Refusal(
            f"{name} has {score} {ability.title()}: give {key}={score} at most"
        )


def spellburn(
    scene: Scene[UmericaSheet], who: str, spell: Spell, args: Args
) -> Rule[Term]:
    """What the burn adds to the check. Recalling a lost spell uses up its level."""
    burns = {key: args[key] for key in _ABILITIES if args.get(key)}
    for key, points in burns.items():
        _check_burn(scene, who, key, points)
    price = spell.level if spell.lost else 0
    if sum(burns.values()) < price:
        raise Refusal(
            f"{scene[who].short_name} has lost {spell.name} until a rest: burning "
            f"{plural(price, 'point')} casts it, as in burn_sta={price}"
        )
    for key, points in burns.items():
        ability = _ABILITIES[key]
        yield from abilities.lower(scene, who, ability, points, "burns")
        yield Fact(kind="spent", who=who, what=ability.title(), amount=points)
    return Term(sum(burns.values()) - price, "spellburn")
