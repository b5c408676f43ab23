"""A program written against release 1.0 keeps working.

`api-1.0.json` is what `surface.py` printed under that release, and no other.
"""

import inspect
import json
from importlib import import_module
from pathlib import Path

import pytest
from pydantic import BaseModel

from tests.released.surface import fields_of, parameters_of

RELEASED = json.loads(Path(__file__).with_name("api-1.0.json").read_text("utf-8"))


def assert_callable_as_before(function, released):
    present = parameters_of(function)
    by_position = [each for each in released if " POSITIONAL" in each]
    for old, new in zip(by_position, present, strict=False):
        assert new.startswith(old), f"{function}: {old} became {new}"
    for old in released:
        assert any(new.startswith(old) for new in present), f"{function} lost {old}"
    old_names = {each.split()[0] for each in released}
    for name, kind, *default in map(str.split, present):
        optional = default or kind.startswith("VAR")
        assert name in old_names or optional, f"{function} needs {name}"


def assert_kept(value, released):
    if "value" in released:
        assert value == released["value"]
    if "parameters" in released:
        assert_callable_as_before(value, released["parameters"])
    if "fields" in released:
        assert set(released["fields"]) <= set(fields_of(value))
    if inspect.isclass(value) and issubclass(value, BaseModel):
        needed = {name for name, it in value.model_fields.items() if it.is_required()}
        assert needed <= set(released["fields"])
    for name, member in released.get("members", {}).items():
        assert_kept(getattr(value, name), member)


@pytest.mark.parametrize("module", sorted({key.split(":")[0] for key in RELEASED}))
def test_every_public_name_keeps_its_path_parameters_and_fields(module):
    for key, released in RELEASED.items():
        home, name = key.split(":")
        if home != module:
            continue
        value = getattr(import_module(module), name)
        assert_kept(value, released)
        if inspect.isclass(value) and issubclass(value, tuple):
            # Programs unpack it, so it cannot even grow.
            assert fields_of(value) == released["fields"], name


@pytest.mark.parametrize(
    "changed",
    [
        lambda b, a=1: None,
        lambda a: None,
        lambda a, b=2: None,
        lambda a, *, b=1: None,
        lambda a, b=1, *, c: None,
    ],
)
def test_a_changed_signature_is_noticed(changed):
    with pytest.raises(AssertionError):
        assert_callable_as_before(changed, parameters_of(lambda a, b=1: None))
