"""Actions and their keys: the user's own bindings, and how a key is spelled."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Action(NamedTuple):
    """What a key does in a layer. A `hint` puts it on the bottom line."""

    name: str
    keys: tuple[str, ...]
    help: str
    hint: str = ""
    topic: str = ""  # the action's heading in the help


def rebound(
    actions: Iterable[Action], chosen: Mapping[str, str | list[str]]
) -> tuple[Action, ...]:
    """`actions` with the user's keys. A key given to one action leaves the others."""
    actions = tuple(actions)
    own = {
        action.name: _key_list(chosen[action.name])
        for action in actions
        if action.name in chosen
    }
    taken = {key for keys in own.values() for key in keys}

    def keys_of(action: Action) -> tuple[str, ...]:
        if action.name in own:
            return own[action.name]
        return tuple(key for key in action.keys if key not in taken)

    return tuple(action._replace(keys=keys_of(action)) for action in actions)


def _key_list(keys: str | list[str]) -> tuple[str, ...]:
    """The keys of one setting. "A" differs from "a", but "Ctrl+A" is "ctrl+a"."""
    listed = [keys] if isinstance(keys, str) else keys
    return tuple(key if len(key) == 1 else key.lower() for key in listed)


_KEY_NAMES = {
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "escape": "Esc",
    "pageup": "PgUp",
    "pagedown": "PgDn",
}


def key_name(key: str) -> str:
    """A key as the screen shows it, such as "Esc" for "escape"."""
    if len(key) == 1 or "+" in key:
        return key
    return _KEY_NAMES.get(key, key.title())
