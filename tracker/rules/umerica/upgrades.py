"""Commands that version 1 stored, made to resolve as they did then."""

from tracker.core.commands import Command
from tracker.rules.umerica.params import labels_in


def from_version_1(command: Command) -> Command:
    args = command.args
    if command.verb == "body":
        return command._replace(args=args | {"groggy": False})
    if command.verb in ("loot", "repair") and "who" in args:
        return command._replace(args=args | {"who": labels_in(args["who"])})
    return command
