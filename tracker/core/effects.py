"""Effects, which are conditions that carry numbers, and presets, which name usual ones.

This module gives effects. `modifiers` adds their numbers to rolls, `resistance` applies
`takes=`, and `upkeep` applies `hurt`, `mend` and `skip`.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tracker.core.amounts import read_amount
from tracker.core.asks import Recall, Remember
from tracker.core.commands import Args, Param, flag
from tracker.core.concentration import (
    CONCENTRATION,
    concentrate,
    holder_of,
    without_holder,
)
from tracker.core.conditions import acting_for, new_condition, put_condition
from tracker.core.errors import BadField, Refusal, Unknown, quoted
from tracker.core.matching import nearest
from tracker.core.resistance import DAMAGE_TYPE, SCALES, read_types
from tracker.core.saving_throws import SAVE_DC, SavingGame, must_have_dc
from tracker.core.scene import Game, Preset, Rule, Scene
from tracker.core.state import PARTY, EffectValue
from tracker.core.text import Span, in_sentence, plural
from tracker.core.values import between, or_none, pick, spelled

ROUNDS = Param(
    "rounds", "how many rounds it lasts; until cleared if left out", between(1)
)
AT = Param("at", "ends at the start or the end of that turn", choices=("start", "end"))
HIDDEN = flag("hidden", "unseen by the players")
_LASTING = ("rounds", "at", "on", "hidden")

_COMMON_KEYS = (
    Param("hurt", "damage taken each round: a number or dice", or_none(read_amount)),
    Param("mend", "healed each round: a number or dice", or_none(read_amount)),
    flag("skip", "the bearer takes no actions"),
    Param(
        "takes", "the bearer takes half, double or none of any damage", choices=SCALES
    ),
    Param("from", "limits takes to one damage type, such as fire", or_none(read_types)),
    Param("type", "the type of each round's damage, such as fire", DAMAGE_TYPE.read),
)


def effect_params(system: Game[Any]) -> tuple[Param, ...]:
    """The keys that an effect can carry in this game."""
    endings = [CONCENTRATION]
    if isinstance(system, SavingGame):
        does = f"one after each of the bearer's turns ends it: {system.save_kind.help}"
        endings += [replace(system.save_kind, help=does), SAVE_DC]
    own = {param.name for param in system.effect_keys}
    free = (param for param in endings if param.name not in own)
    return (*system.effect_keys, *_COMMON_KEYS, *free)


def read_preset(system: Game[Any], table: Mapping[str, Any]) -> dict[str, EffectValue]:
    """Checks a preset that the GM wrote: effect keys, `rounds`, `at` and `hidden`."""
    params = {p.name: p for p in (*effect_params(system), ROUNDS, AT, HIDDEN)}
    preset: dict[str, EffectValue] = {}
    for written_key, written in table.items():
        key = written_key.casefold()
        if key not in params:
            raise BadField(written_key, str(Unknown("effect key", written_key, params)))
        param = params[key]
        try:
            if param.choices:
                value = pick(key, spelled(written), param.choices)
            else:
                value = param.read(spelled(written))
        except Refusal as refusal:
            raise BadField(written_key, f"{key}: {refusal}") from None
        if value is not None:
            preset[key] = value
    return preset


def presets_of(scene: Scene[Any]) -> dict[str, Preset]:
    """All presets, by name in lower case. The GM's own replace the game's."""
    presets = (*scene.system.presets_in(scene.state).items(), *scene.presets.items())
    return {name.casefold(): preset for name, preset in presets}


def _damage(amount: object, damage_type: object) -> str:
    return f"{amount} {damage_type} damage" if damage_type else f"{amount} damage"


def _key_in_words(key: str, system: Game[Any] | None) -> str:
    """A key's label as it reads inside a sentence: `to be hit`, but `AC`."""
    params = system.effect_keys if system else ()
    label = next((param.label for param in params if param.name == key), "")
    return in_sentence(label) if label else key.replace("_", " ")


def _described(key: str, name: str, numbers: Preset) -> str:
    value = numbers[key]
    match key:
        case "rounds":
            return plural(int(value), "round")
        case "skip":
            return "no actions"
        case "hurt":
            return f"{_damage(value, numbers.get('type'))} a round"
        case "mend":
            return f"heals {value} a round"
        case "takes":
            return _damage("no" if value == "none" else value, numbers.get("from"))
        case "save" if isinstance(value, str):
            dc = f" {numbers['dc']}" if "dc" in numbers else ""
            return f"{value.title()}{dc} ends it"
        case "concentration" if isinstance(value, str):
            return f"while {value} concentrates"
        case "attack" | "damage" | "saves" if str(value)[:1].isdecimal():
            return f"{name} +{value}"
    if value is True:
        return name
    return f"{name} {value:+}" if isinstance(value, int) else f"{name} {value}"


def describe(numbers: Preset, system: Game[Any] | None = None) -> str:
    """What an effect or a preset does, in a few words: `attack +2, no actions`."""
    return ", ".join(
        _described(key, _key_in_words(key, system), numbers)
        for key, value in numbers.items()
        if key not in ("from", "type", "at", "dc") and value is not False
    )


def _preset(scene: Scene[Any], name: str) -> Rule[Preset]:
    """The numbers of the preset called `name`, or an empty dict if there is none.

    The entry stores the numbers, so that editing a preset changes no past fight.
    """
    key = f"preset {name.casefold()}"
    preset: Preset | None = yield Recall(key, dict[str, EffectValue])
    if preset is None:
        preset = dict(presets_of(scene).get(name.casefold(), {}))
    yield Remember(key, preset)
    return preset


def _numbers(args: Args) -> dict[str, EffectValue]:
    numbers = {
        key: value
        for key, value in args.items()
        if key not in ("targets", "name", *_LASTING)
        and value is not None
        and value is not False
    }
    if "from" in numbers and "takes" not in numbers:
        raise Refusal("from= says which damage is scaled: give takes= too")
    if "type" in numbers and "hurt" not in numbers:
        raise Refusal("type= is that of the damage of hurt=; with takes=, give from=")
    return numbers


def _put(scene: Scene[Any], bearer: str, args: Args, *, by_player: bool) -> Rule[None]:
    numbers = _numbers(args)
    effect = new_condition(scene, bearer, args).but(
        numbers=tuple(numbers.items()), by_player=by_player
    )
    if effect.anchor and "on" not in args and numbers.keys() & {"hurt", "mend"}:
        effect = acting_for(scene.state, bearer, effect, args["rounds"])
    if isinstance(scene.system, SavingGame):
        if "dc" in numbers and "save" not in numbers:
            raise Refusal("dc= is that of a save that ends the effect: give save= too")
        must_have_dc(scene, numbers.get("save"), numbers.get("dc"))
    does = describe(dict(without_holder(effect).numbers), scene.system)
    secret = scene[bearer].side != PARTY
    remarks = [Span(f" ({does})", "dim", gm=secret)] if does else []
    yield from put_condition(scene, bearer, effect, *remarks)
    if holder := holder_of(effect):
        yield from concentrate(scene, holder, hidden=effect.hidden)


def give_effect(scene: Scene[Any], who: str, name: str, **keys: Any) -> Rule[None]:
    """Gives `who` the preset called `name`, or a bare label if there is none.

    A game's rules call this. `keys` override the preset's own, as in `rounds=3`.
    """
    preset = yield from _preset(scene, name)
    yield from _put(scene, who, {**preset, **keys, "name": name}, by_player=False)


def _refuse_mistyped_preset(scene: Scene[Any], name: str) -> None:
    presets = presets_of(scene)
    begun = (known for known in presets if known.startswith(name.casefold()))
    if meant := next(begun, None) or nearest(name, presets, cutoff=0.8):
        raise Refusal(
            f"no preset {quoted(name)}: did you mean {meant}? "
            "Or give its numbers, or use condition for a label"
        )


def apply_effect(scene: Scene[Any], args: Args) -> Rule[None]:
    preset = yield from _preset(scene, args["name"])
    if not preset and args.keys() <= {"targets", "name", *_LASTING}:
        _refuse_mistyped_preset(scene, args["name"])
    by_player = yield from scene.given_by_player()
    for label in args["targets"]:
        scene.must_fight(label)
        yield from _put(scene, label, {**preset, **args}, by_player=by_player)


def check_seat(scene: Scene[Any], args: Args) -> None:
    """A player may take a visible preset, unless it would replace the GM's effect."""
    name = args["name"].casefold()
    presets = [key for key, keys in presets_of(scene).items() if not keys.get("hidden")]
    if name not in presets:
        raise Unknown("preset", args["name"], presets)
    for label in args["targets"]:
        who = scene[label].as_players_see()
        for held in who.conditions:
            if held.name.casefold() == name and not held.by_player:
                raise Refusal(f"{who.short_name} is {held.name}: the GM changes that")
