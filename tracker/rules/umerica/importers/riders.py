"""What a printed attack says beyond its bonus and damage: riders, hands, ammunition."""

import re

from tracker.core.printed.attacks import MISSILE, Attack
from tracker.core.printed.damage import ABILITY, damage_in
from tracker.core.printed.numbers import DICE, printed_dice
from tracker.core.printed.text import PUNCTUATION, pattern
from tracker.rules.umerica.importers.saves import SAVE_NAME, save_named
from tracker.rules.umerica.items import TIME_UNITS

_LONGEST_LABEL = 40
_SAYS_MISSILE = pattern(rf"\b{MISSILE}")
_SHOOTS = pattern(
    r"(?<!el)bow\b|\b(?:sling(?:shot)?|pistol|revolver|rifle|\w*gun|musket|blaster"
    r"|darts?|javelin|grenade|thrown|throwing)s?\b"
)
_TWO_HANDED = pattern(r"\b(?:(?:two|2)[- ]?hand(?:ed|er|s)|2h|both hands)\b")
_OFF_HAND = pattern(r"\boff[- ]?hand")
_ROUNDS = r"(?:shots?|ammo|bullets|shells|charges|arrows|bolts)"
_AMMUNITION = pattern(
    rf"(?<![\w+-])([1-9][0-9]{{0,3}})[ -]{_ROUNDS}\b(?! ?(?:per|/|a) ?(?:round|action))"
    rf"|\b(?:{_ROUNDS}|mag(?:azine)?|clip|capacity)(?::| of)? ?([1-9][0-9]{{0,3}})\b"
)

_DC = r"dc:? ?(?P<dc>[0-9]{1,3})"
_SAVE = rf"\b(?P<save>{SAVE_NAME})\b\.?"
_SAVING = r"(?: ?(?:save|saving throw|sv|check))?"
_AGAINST = r"(?: (?:vs\.?|versus|against)(?: (?!dc)[a-z]++)?)?"
_SAVES = (
    pattern(rf"{_DC}[ ,)]*+{_SAVE}{_SAVING}{_AGAINST}"),
    pattern(rf"{_SAVE}{_SAVING}{_AGAINST}[ ,(]*+(?:at )?{_DC}{_SAVING}"),
)
_FAILURE = pattern(
    r"[ ),]*+(?:or else|or|to avoid|to resist|else|[;:] ?(?:on a )?fail(?:ure)?:?)"
    r" (?P<price>[^;()]++)"
)
_FOR_HALF = pattern(r"[ ),]*+(?:for|to take|takes?) half")
_FILLER = pattern(
    r"^(?:(?:the )?(?:target|victim) |be(?:comes?|ing)? |is |are |takes? |suffers? )++"
)
_FOR_A_TIME = pattern(r",? (?:for|until|lasting) .*+")
_DURATION = pattern(
    rf"(?<![\w+-])(?:(?:for|lasting) )?(?P<length>{DICE}|one|(?<=for )an?)"
    r" ?(?P<unit>round|rd|rnd|minute|min|turn|hour|hr|day)s?\b"
)
_UNITS_BY_INITIAL = {unit[0]: unit for unit in TIME_UNITS}
_DRAINS = pattern(rf"{DICE} (?:points? of )?(?:temp\w*+ |perm\w*+ )?{ABILITY}")
_DAMAGE_WORDS = pattern(r"\b(?:an?|extra|additional|more|damage|dmg|hp|and|plus)\b|\+")
# The names of the effects that have numbers, and the words that stand for them.
_EFFECTS = {
    "paralyzed": pattern(r"\bparaly[sz]"),
    "asleep": pattern(r"\b(?:a?sleep|unconscious)"),
    "prone": pattern(r"\bprone\b|\bknocked down\b"),
    "blinded": pattern(r"\bblind"),
    "entangled": pattern(r"\bentangle"),
    "burning": pattern(r"\b(?:catch(?:es)? (?:on )?fire|on fire|ignite|burning)\b"),
    "helpless": pattern(r"\bhelpless"),
    "fleeing": pattern(r"\bflees?\b"),
}


def _effect_in(text: str) -> str:
    return next((name for name, words in _EFFECTS.items() if words.search(text)), "")


def _price(text: str) -> dict[str, object]:
    """What a failed save brings: damage, an effect or a label, or both."""
    price: dict[str, object] = {}
    text = _FILLER.sub("", text.strip(PUNCTUATION))
    label = _DURATION.sub("", _FOR_A_TIME.sub("", text))
    damage = None if _DRAINS.search(label) else damage_in(label.lstrip("+"))
    if damage:
        price["fail_damage"] = str(damage.dice)
        label = ""
    elif re.fullmatch(r"\+?[0-9]{1,3}", _DAMAGE_WORDS.sub("", label).strip()):
        price["fail_damage"] = str(printed_dice(re.sub("[^0-9]", "", label)))
        label = ""
    if name := _effect_in(text) or label[:_LONGEST_LABEL].strip(PUNCTUATION):
        price["fail"] = name
        price |= _duration(text)
    return price


def _duration(text: str) -> dict[str, object]:
    found = _DURATION.search(text)
    if not found:
        return {}
    length = found["length"]
    return {
        "fail_rounds": "1" if length.isalpha() else str(printed_dice(length)),
        "fail_unit": _UNITS_BY_INITIAL[found["unit"][0].lower()],
    }


def save_in(text: str) -> re.Match[str] | None:
    """The first `DC 13 Fort save` or `Fort DC 13`, with the groups `save` and `dc`."""
    saves = filter(None, (form.search(text) for form in _SAVES))
    return min(saves, key=lambda found: found.start(), default=None)


def rider_in(text: str) -> dict[str, object]:
    """The save that a hit calls for, as in `DC 13 Fort save or paralyzed`."""
    save = save_in(text)
    if not save or _FOR_HALF.match(text, save.end()):
        return {}
    rider: dict[str, object] = {"save": save_named(save["save"]), "dc": int(save["dc"])}
    if failure := _FAILURE.match(text, save.end()):
        return rider | _price(failure["price"])
    if effect := _effect_in(text):
        rider["fail"] = effect
        rider |= _duration(text)
    return rider


def weapon_traits(attack: Attack) -> dict[str, object]:
    traits: dict[str, object] = {}
    is_missile = _SAYS_MISSILE.search(attack.text) or _SHOOTS.search(attack.name)
    if is_missile and "melee" not in attack.text.casefold():
        traits["missile"] = True
    if _TWO_HANDED.search(attack.text):
        traits["two_handed"] = True
    if _OFF_HAND.search(attack.text):
        traits["off_hand"] = True
    if ammunition := _AMMUNITION.search(attack.details):
        traits["ammo"] = int(ammunition[1] or ammunition[2])
    return traits | rider_in(attack.text)
