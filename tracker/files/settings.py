"""The user's settings file."""

import os
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ValidationError

from tracker.core.errors import Refusal, explain, unknown
from tracker.core.state import Rolling, Side
from tracker.core.system import RuleSystem
from tracker.core.values import Frozen, pick
from tracker.engine.answers import DEFAULT_ROLLING
from tracker.files.places import replace_file, settings_file
from tracker.files.reading import read_toml, read_utf8

_AnyCase = BeforeValidator(
    lambda value: value.strip().lower() if isinstance(value, str) else value
)


class Settings(Frozen):
    theme: Annotated[str, _AnyCase] = ""
    ascii: bool | Literal["auto"] = "auto"
    rolls: dict[Side, Annotated[Rolling, _AnyCase]] = {}
    keys: dict[str, str | list[str]] = {}
    rules: dict[str, dict[str, str]] = {}

    @property
    def rolling(self) -> dict[Side, Rolling]:
        return DEFAULT_ROLLING | self.rolls

    def house_rules(self, system: RuleSystem[Any]) -> dict[str, str]:
        chosen = {}
        try:
            for key, value in self.rules.get(system.name, {}).items():
                if key not in system.house_rules:
                    raise unknown("house rule", key, system.house_rules)
                chosen[key] = pick(
                    f"value of {key}", value, system.house_rules[key].values
                )
        except Refusal as refusal:
            raise Refusal(f"{settings_file()}: {refusal}") from None
        return chosen


def default_settings() -> Settings:
    return Settings.model_construct()


def load_settings() -> Settings:
    path = settings_file()
    if not os.path.exists(path):
        return default_settings()
    tables = read_toml(path)
    for key in tables.keys() - Settings.model_fields.keys():
        raise Refusal(f"{path}: {unknown('setting', key, Settings.model_fields)}")
    try:
        settings = Settings.model_validate(tables)
    except ValidationError as error:
        raise Refusal(f"{path}: {explain(error)}") from None
    return settings


def remember(key: str, value: str | bool) -> None:
    """Changes one setting, keeping the user's comments and layout."""
    import tomlkit

    path = settings_file()
    try:
        document = tomlkit.parse(read_utf8(path) if os.path.exists(path) else "")
    except (Refusal, tomlkit.exceptions.TOMLKitError) as error:
        raise Refusal(f"{path}: {error}") from None
    document[next((typed for typed in document if typed.lower() == key), key)] = value
    replace_file(path.resolve(), tomlkit.dumps(document))
