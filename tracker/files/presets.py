"""The GM's own effects, which no fight reads until a rule asks for one."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from tracker.core.scene import Preset


class OwnPresets(Mapping[str, Preset]):
    def __init__(self, read: Callable[[], Mapping[str, Preset]]) -> None:
        self._read = read

    @cached_property
    def _presets(self) -> Mapping[str, Preset]:
        return self._read()

    def forget(self) -> None:
        """Makes the next use read the library again."""
        self.__dict__.pop("_presets", None)

    def __getitem__(self, name: str) -> Preset:
        return self._presets[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._presets)

    def __len__(self) -> int:
        return len(self._presets)
