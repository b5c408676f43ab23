"""Turns what earlier releases stored into today's data, as each record is decoded.

The rest of the program sees only today's shapes. Release 1.0 wrote format 1, and 1.1
wrote format 2. A save may mix formats, so each function goes by the shape of what it
is given, and passes today's data through unchanged.

A game upgrades its own sheets and commands, with `RuleSystem.upgrade`. One old shape
can be recognised only by running a rule: see `engine/corrections.py`.
"""

import re
from typing import Any

from pydantic_core import to_json

from tracker.core.asks import Answer

Fields = dict[str, Any]

# Format 1 wrote a correction as one `V` record for each revised entry, and a `C` record
# for the last. `records.py` puts `V` with the bundles, and `C` with the forks.
REVISED_ENTRY = ord("V")
LAST_REVISED_ENTRY = ord("C")

_LABELS_KEY = re.compile(r"labels[0-9]*")  # numbered when several arrive at once


def upgraded_fork(fork: Fields) -> Fields:
    """Drops `spared`, with which format 2 made a seed give the dice of release 1.0."""
    return _without("spared", fork)


def upgraded_state(state: Fields) -> Fields:
    """Upgrades each combatant in a snapshot."""
    return state | {
        key: {label: _upgraded_combatant(who) for label, who in state[key].items()}
        for key in ("combatants", "removed")
        if key in state
    }


def upgraded_event(event: Fields) -> Fields:
    """Upgrades a newcomer, and adds the `copy_of` that format 1's renamings lack."""
    if event["tag"] == "added":
        return event | {"combatant": _upgraded_combatant(event["combatant"])}
    if event["tag"] == "edited" and "name" in event["fields"]:
        return event | {"fields": _with_copy_of(event["fields"], event["who"])}
    return event


def _upgraded_combatant(who: Fields) -> Fields:
    """Drops `shadows`, which put a label before a group of its name in format 2."""
    return _with_copy_of(_without("shadows", who), who["label"])


def _with_copy_of(fields: Fields, label: str) -> Fields:
    """Format 1 does not say who is a copy. `Rat 2` with the label `r2` is one."""
    if "copy_of" in fields:
        return fields
    kind, _, number = fields["name"].rpartition(" ")
    is_copy = number.isdigit() and label.endswith(number)
    return fields | {"copy_of": kind if is_copy else ""}


def upgraded_answer(answer: Answer) -> Answer:
    """Rewrites a rule's recorded decision in the JSON that the rule reads today."""
    if answer.source != "recalled" or not answer.value:
        return answer
    if not answer.value.startswith("["):
        decision = _decision_from_words(answer.key, answer.value.split())
        if decision is not None:
            return answer._replace(value=to_json(decision).decode())
    elif _LABELS_KEY.fullmatch(answer.key):
        # Format 2 may end a batch of labels with `shadows`: `[["rat"],false,true]`.
        value = re.sub(r"(true|false),(true|false)\]$", r"\1]", answer.value)
        return answer._replace(value=value)
    return answer


def _decision_from_words(key: str, words: list[str]) -> list[Any] | None:
    """Reads the three decisions that format 1 kept as words. None for any other key."""
    if _LABELS_KEY.fullmatch(key):  # `copies r1 r2`, or `alone meg`
        kind, *labels = words
        return [labels, kind == "copies"]
    if key == "turn":  # `3 meg r1`: in round 3 the turn went to meg, passing over r1
        round_number, goal, *passed = words
        return [int(round_number), goal, passed]
    if key == "blows":  # `r1,r2>meg r1:1:meg r2:1:meg`
        attackers, targets = words[0].split(">")
        parts = (word.split(":") for word in words[1:])
        blows = [[attacker, int(nth), target] for attacker, nth, target in parts]
        return [attackers.split(","), targets.split(","), blows, ""]
    return None


def _without(key: str, fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if name != key}
