"""The `Atk` field of a stat block."""

import re
from dataclasses import dataclass
from itertools import islice

from tracker.core.dice import Dice, parse_dice
from tracker.core.errors import MAX_NAME, Refusal, quoted
from tracker.rules.umerica.chain import CHAIN
from tracker.rules.umerica.importers.blocks import SENTENCE_END
from tracker.rules.umerica.importers.draft import PUNCTUATION, Draft
from tracker.rules.umerica.importers.labels import DICE, DIE
from tracker.rules.umerica.importers.rows import BRACKETED, HIDDEN, masked

_LONGEST = 2_000
_MOST_PARTS = 24
# Damage is printed early. Looking no further keeps a hostile file quick.
_FIRST_FEW = 4
_MODE = r"(?:melee|missile(?: fire)?|ranged?)\b"
_JOINER = re.compile(
    r"((?:[;,] ?|(?<= )(?=and\b|or\b|&))(?:and/or\b|or\b|and\b|&)? ?|(?<=\)) ?/ ?)",
    re.IGNORECASE,
)
_BONUS = re.compile(
    rf"(?:\+|(?<![a-z0-9])-|-(?=[0-9]{{1,2}} {_MODE})|(?<![a-z0-9])(?=d[0-9]{{1,2}}[+ ])) ?{DICE}(?P<mode> ?{_MODE})?",
    re.IGNORECASE,
)
_DAMAGE_LABEL = re.compile(r"\b(?:dmg|damage)\b[:.]? ?(?=d?[0-9])", re.IGNORECASE)
_LABEL_AT_END = re.compile(r"\b(?:dmg|damage)[:.]? ?$", re.IGNORECASE)
_CLAUSE_END = re.compile("[,;]")
_BARE_DICE = re.compile(rf"(?<![\w+-]){DIE}", re.IGNORECASE)
_AMOUNT = re.compile(
    rf"(?<![\w/+-])({DICE})(?![0-9]|d[0-9])( ?(?:points?|pts?|hp|dmg|damage)\b)?",
    re.IGNORECASE,
)
_NOT_DAMAGE = re.compile(
    r" ?(?:['\"%]|/[0-9]++(?!d)|(?:ft|feet|yards?|rounds?|rds?|turns?|minutes?|hours?|days?|targets?|times"
    r"|str(?:ength)?|agi(?:lity)?|sta(?:mina)?|per(?:sonality)|int(?:elligence)?|luck)\b)",
    re.IGNORECASE,
)
_SAVING_THROW = re.compile(r"\b(?:dc ?[0-9]|save\b)", re.IGNORECASE)
_RANGE = re.compile(
    r"\brange:? ?[0-9][0-9/']*+|(?<![\w/])[0-9][0-9/]*+ ?(?:'|ft\b)", re.IGNORECASE
)
_REPEATS = re.compile(
    r"^[0-9]{1,2} ?x\b|^[0-9]{1,2} (?=[a-z])|\bx ?[0-9]{1,2}\b|\b[0-9]{1,2}x\b",
    re.IGNORECASE,
)
_NOT_THE_NAME = re.compile(
    rf"^atk\b:?|\b{_MODE}|\bto hit\b|{BRACKETED.pattern}", re.IGNORECASE
)
_NO_ATTACK = re.compile(r"none|n/a|nil|-*", re.IGNORECASE)


@dataclass
class _Attack:
    text: str
    name: str
    bonus: Dice | None
    damage: Dice | None
    says_more: bool


def _damage_in(text: str) -> tuple[Dice | None, str]:
    """The first amount that is not a range, a duration or the price of a failed save, and the text around it."""
    for amount in islice(_AMOUNT.finditer(text), _FIRST_FEW):
        head, tail = text[: amount.start()], text[amount.end() :]
        before, after = (
            _CLAUSE_END.split(head)[-1],
            _CLAUSE_END.split(tail, 1)[0].strip().casefold(),
        )
        if _NOT_DAMAGE.match(tail) or _SAVING_THROW.search(before + amount[1]):
            continue
        alone = not _RANGE.sub("", _LABEL_AT_END.sub("", before)).strip()
        if (
            "d" in amount[1].lower()
            or amount[2]
            or (alone and (not after or after.startswith(("plus", "+", "and"))))
        ):
            return parse_dice(amount[1]), (_LABEL_AT_END.sub("", head) + tail).strip(
                PUNCTUATION
            )
    return None, text


def _attack(text: str) -> _Attack:
    mask = masked(text)
    labelled = _DAMAGE_LABEL.search(mask)
    head = mask[: labelled.start()] if labelled else mask
    # In "+1 sword +4 melee" the first number is part of the name.
    signed = list(islice(_BONUS.finditer(head), _FIRST_FEW))
    bonuses = [
        found
        for found in signed
        if not head[found.start() - 1 : found.start()].isdigit()
    ] or signed
    leads = len(bonuses) > 1 and not bonuses[0].start() and not bonuses[0]["mode"]
    bonus = bonuses[leads] if bonuses else None
    start, end = bonus.span() if bonus else (0, 0)
    brackets = list(islice(BRACKETED.finditer(mask), _FIRST_FEW))
    # A bare number in brackets before the bonus, as in "claws (2) +1", counts the attacks.
    places = [
        text[b.start() + 1 : b.end() - 1]
        for b in brackets
        if b.start() >= end or "d" in text[slice(*b.span())]
    ]
    if labelled:
        places.insert(0, text[labelled.end() :])
    elif bare := _BARE_DICE.search(head, end):
        places.append(text[bare.start() :])
        head = head[: bare.start()]
    damage, rest = next(
        (found for found in map(_damage_in, places) if found[0]),
        (None, "".join(places)),
    )
    before, after = (
        _NOT_THE_NAME.sub(" ", part).strip(PUNCTUATION)
        for part in (head[:start], head[end:])
    )
    if not bonus and brackets:
        before, after = (
            _NOT_THE_NAME.sub(" ", part).strip() for part in head.partition("(")[::2]
        )
        after = after.strip(f"{HIDDEN})")
    name = " ".join(_RANGE.sub("", _REPEATS.sub("", before or after)).split()).strip(
        PUNCTUATION + "-("
    )
    says_more = bool(
        rest or (before and after) or name != (before or after) or len(brackets) > 1
    )
    modifier = parse_dice(bonus[0].removesuffix(bonus["mode"] or "")) if bonus else None
    return _Attack(text, name, modifier, damage, says_more)


def _parts(text: str) -> list[tuple[str, str]]:
    """Each attack with the word or mark that joins it to the one before."""
    pieces = _JOINER.split(masked(text))
    if len(pieces) > 2 * _MOST_PARTS:
        raise Refusal(f"a stat block is limited to {_MOST_PARTS} attacks")
    parts: list[tuple[str, str]] = []
    position = 0
    for joiner, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        position += len(joiner) + len(piece)
        part, joiner = (
            text[position - len(piece) : position].strip(),
            joiner.strip().casefold(),
        )
        if parts and joiner in ("and", "&") and not re.search(r"[0-9(]", parts[-1][1]):
            parts[-1] = (
                parts[-1][0],
                f"{parts[-1][1]} {joiner} {part}",
            )  # ball and chain
        elif parts and joiner == "," and (_RANGE.match(part) or part.startswith("(")):
            parts[-1] = (parts[-1][0], f"{parts[-1][1]}, {part}")
        elif part:
            parts.append((joiner, part))
    return parts


def _give_damage(attacks: list[_Attack], amounts: list[Dice], draft: Draft) -> None:
    """Damage printed apart goes to the attacks just before it that have none."""
    waiting = (
        [attack for attack in attacks if not attack.damage][-len(amounts) :]
        if amounts
        else []
    )
    for attack, amount in zip(waiting, amounts, strict=False):
        attack.damage = amount
    for amount in amounts[len(waiting) :]:
        if attacks:
            draft.note(f"Dmg {amount}")
        else:
            attacks.append(_Attack("", "", None, amount, False))
    amounts.clear()


def _attacks(text: str, draft: Draft) -> list[_Attack]:
    attacks: list[_Attack] = []
    amounts: list[Dice] = []
    for joiner, part in _parts(text):
        labelled = _DAMAGE_LABEL.match(part)
        if (
            labelled
            or re.match(DIE, part, re.IGNORECASE)
            or (amounts and part.isdecimal())
        ):
            found = [
                _damage_in(piece)
                for piece in re.split(rf"/(?={DIE})", part, maxsplit=3, flags=re.I)
            ]
            amounts += [damage for damage, _ in found if damage]
            if any(rest for _, rest in found):
                draft.note(part)
            continue
        _give_damage(attacks, amounts, draft)
        attack = _attack(part)
        armed = attack.bonus or (attack.damage and (joiner != ";" or "(" in part))
        if (not armed and (joiner == ";" or not attack.name)) or len(
            attack.name
        ) > MAX_NAME:
            draft.note(part)
        elif not _NO_ATTACK.fullmatch(part):
            attacks.append(attack)
    _give_damage(attacks, amounts, draft)
    return attacks


def _less_deed(damage: Dice, deed: int) -> Dice:
    """The deed die is added to damage when it is rolled, so it must not be in the weapon's dice too."""
    first, others = damage.sides[:1], list(damage.sides[1:])
    if deed in others:
        others.remove(deed)
    return Dice((*first, *others), damage.modifier)


def read_attacks(text: str, separate_damage: str, draft: Draft) -> None:
    text, prose = " ".join(text.split()), ""
    for stop in SENTENCE_END.finditer(masked(text)):
        if not _DAMAGE_LABEL.match(text, stop.end()):
            text, prose = text[: stop.start()], text[stop.end() :]
            break
    text = text.strip(PUNCTUATION)
    if separate_damage:
        text += f"; Dmg {' '.join(separate_damage.split()).strip(PUNCTUATION)}"
    if len(text) > _LONGEST:
        raise Refusal(
            f"the attacks run past {_LONGEST:,} characters: end them with a full stop"
        )
    for attack in _attacks(text, draft):
        name, bonus, damage = (
            attack.name or "attack",
            attack.bonus or Dice(()),
            attack.damage,
        )
        if (
            len(bonus.sides) == 1
            and bonus.sides[0] in CHAIN
            and draft.fields.get("deed") in (None, bonus.name)
        ):
            if "deed" not in draft.fields:
                draft.remarks.append(
                    f"the {bonus.name} in {name} is taken as a deed die, which goes with every attack"
                )
            draft.fields["deed"] = bonus.name
            damage = damage and _less_deed(damage, bonus.sides[0])
        elif bonus.sides:
            attack.says_more = True
        draft.arm(name, bonus.modifier, damage and str(damage))
        draft.defaults += [] if attack.name else ['the name "attack"']
        draft.defaults += [] if attack.bonus else [f"{name} +0"]
        draft.defaults += [] if damage else [f"no damage for {name}"]
        if attack.says_more:
            draft.note(attack.text, f"the details of {quoted(name)}")
    draft.note(prose)
