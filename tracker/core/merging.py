"""Carries a change that was worked out on one version of a combatant to another."""

from typing import Any

from tracker.core.events import Changed, Edited
from tracker.core.state import Combatant
from tracker.core.values import Frozen


def carried_over(
    change: Changed | Edited, before: Combatant, after: Combatant, other: Combatant
) -> Changed | Edited:
    """`change` turned `before` into `after`. Returns the same change for `other`.

    For example, a shot took a gun from 3 rounds to 2. If `other` has reloaded to 6,
    the result leaves 5. If `other` has dropped the gun, it stays dropped.
    """
    versions: tuple[Frozen, ...] = (before, after, other)
    if isinstance(change, Changed):
        versions = (before.sheet, after.sheet, other.sheet)
    fields = {
        key: _merged(*(getattr(version, key) for version in versions))
        for key in change.fields
    }
    return change.but(fields=fields)


def _merged(before: Any, after: Any, other: Any) -> Any:
    """Where both sides changed a value, what was spent is spent from `other`."""
    if other == before:
        return after
    if after == before:
        return other
    versions = (before, after, other)
    if all(type(each) is int for each in versions):
        return max(min(0, other), other - max(0, before - after))
    if all(isinstance(each, Frozen) for each in versions):
        fields = {
            key: _merged(getattr(before, key), getattr(after, key), value)
            for key, value in other
        }
        return other.but(**fields)
    if all(map(_is_named_items, versions)):
        return _merged_items(before, after, other)
    return other


def _is_named_items(value: Any) -> bool:
    return isinstance(value, tuple) and all(hasattr(item, "name") for item in value)


def _merged_items(*versions: tuple[Any, ...]) -> tuple[Any, ...]:
    """Weapons, armor and conditions are matched by name."""
    before, after, other = ({item.name: item for item in each} for each in versions)
    items = (
        _merged(before.get(name), after.get(name), other.get(name))
        for name in other | after
    )
    return tuple(item for item in items if item is not None)
