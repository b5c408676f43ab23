"""Commands that version 1 stored, made to resolve as they did then.

It did not read the rank in a name such as `billy club (ApW)`.
"""

from typing import Any

from tracker.core.commands import Command
from tracker.rules.five_by_five.ranks import split_notation


def _as_typed(weapon: Any) -> Any:
    if isinstance(weapon, dict) and split_notation(str(weapon.get("name")))[1]:
        return {"rank": "Un"} | weapon
    return weapon


def _combatant(fields: Any) -> Any:
    if isinstance(fields, dict) and isinstance(fields.get("weapons"), list):
        return fields | {"weapons": [_as_typed(each) for each in fields["weapons"]]}
    return fields


def from_version_1(command: Command) -> Command:
    args = command.args
    if command.verb == "weapon":
        return command._replace(args=_as_typed(args))
    if command.verb == "import" and isinstance(args.get("combatants"), list):
        combatants = [_combatant(fields) for fields in args["combatants"]]
        return command._replace(args=args | {"combatants": combatants})
    return command
