"""Reads and changes the user's `settings.toml`."""

import os
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ValidationError

from tracker.core.errors import Refusal, Unknown, explain
from tracker.core.state import Rolling, Side
from tracker.core.system import RuleSystem
from tracker.core.values import Frozen, pick
from tracker.engine.answer_book import DEFAULT_ROLLING
from tracker.files.places import settings_file
from tracker.files.reading import naming, read_text, read_toml
from tracker.store.disk import replace_file


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


_AnyCase = BeforeValidator(_lowered)


class Settings(Frozen):
    """The contents of the settings file. See docs/settings.md."""

    theme: Annotated[str, _AnyCase] = ""
    ascii: Annotated[bool | Literal["auto"], _AnyCase] = "auto"
    rolls: dict[Side, Annotated[Rolling, _AnyCase]] = {}
    keys: dict[str, str | list[str]] = {}
    rules: dict[str, dict[str, str]] = {}

    @property
    def rolling(self) -> dict[Side, Rolling]:
        """Whether each side rolls its own dice, with the defaults filled in."""
        return DEFAULT_ROLLING | self.rolls

    def house_rules(self, system: RuleSystem[Any]) -> dict[str, str]:
        """Returns the house rules chosen for `system`, refusing any that it lacks."""
        chosen = {}
        with naming(settings_file()):
            for key, value in self.rules.get(system.name, {}).items():
                if key not in system.all_house_rules:
                    raise Unknown("house rule", key, system.all_house_rules)
                values = system.all_house_rules[key].values
                chosen[key] = pick(f"value of {key}", value, values)
        return chosen


def load_settings() -> Settings:
    path = settings_file()
    if not os.path.exists(path):
        return Settings()
    values = read_toml(path)
    with naming(path):
        for key in values:
            if key not in Settings.model_fields:
                raise Unknown("setting", key, Settings.model_fields)
        try:
            return Settings.model_validate(values)
        except ValidationError as error:
            raise Refusal(explain(error)) from None


def remember(key: str, value: str | bool) -> None:
    """Changes one setting, keeping the user's comments and layout."""
    import tomlkit

    path = settings_file()
    text = read_text(path) if os.path.exists(path) else ""
    try:
        document = tomlkit.parse(text)
    except tomlkit.exceptions.TOMLKitError as error:
        raise Refusal(f"{path}: {error}") from None
    spellings = {typed.lower(): typed for typed in document}
    document[spellings.get(key, key)] = value
    replace_file(path.resolve(), tomlkit.dumps(document))
