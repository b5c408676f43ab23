"""Leaving out a library's optional part."""

import sys
from importlib import import_module

import pytest

from tracker.lean_import import import_without

LIBRARY = """
try:
    import bulky_extra
except ImportError:
    bulky_extra = None
"""


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    (tmp_path / "bulky.py").write_text(LIBRARY)
    (tmp_path / "bulky_extra.py").write_text("SIZE = 7")
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("bulky", None)
    sys.modules.pop("bulky_extra", None)


def test_the_part_is_left_out_but_may_be_imported_later():
    import_without("bulky", unused="bulky_extra")
    assert sys.modules["bulky"].bulky_extra is None
    assert import_module("bulky_extra").SIZE == 7


def test_a_part_that_is_loaded_already_stays():
    extra = import_module("bulky_extra")
    import_without("bulky", unused="bulky_extra")
    assert sys.modules["bulky"].bulky_extra is extra
    assert sys.modules["bulky_extra"] is extra
