"""The house rules that every game has go wherever a game's own do."""

import json

import pytest

from tests.support.terminal import run_tracker
from tracker.engine.systems import load_system
from tracker.files.places import settings_file
from tracker.files.settings import load_settings

COMMON = {"initiative": "each-round", "rolls": "open", "dice": "program"}


def test_they_survive_toml_and_show_in_the_json(tmp_path):
    run_tracker("new", "first", "--system", "plain")
    settings = " ".join(f"{key}={value}" for key, value in COMMON.items())
    run_tracker("do", "first", "add Meg hp=5", f"rule {settings}")
    sheets = tmp_path / "sheets.toml"
    sheets.write_text(run_tracker("export", "first", "--format", "toml").stdout)
    run_tracker("new", "second", "--system", "plain", "--from", str(sheets))
    state = json.loads(run_tracker("show", "second", "--json").stdout)
    assert COMMON.items() <= state["rules"].items()


@pytest.mark.parametrize("system", ["umerica", "five-by-five", "plain"])
def test_the_settings_may_give_them(system):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_text(f'[rules.{system}]\ninitiative = "each-round"')
    rules = load_settings().house_rules(load_system(system))
    assert rules == {"initiative": "each-round"}
