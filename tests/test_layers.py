"""What the import contracts cannot see."""

import ast
from pathlib import Path

import tracker

PACKAGE = Path(tracker.__file__).parent


def reaches_into_the_save(node):
    if not isinstance(node, ast.Attribute):
        return False
    through_save = isinstance(node.value, ast.Attribute) and node.value.attr == "save"
    return through_save or node.attr == "journal"


def test_no_front_end_reaches_through_the_fight_into_its_save():
    found = [
        f"{path.relative_to(PACKAGE)}:{node.lineno}"
        for package in ("ui", "cli")
        for path in (PACKAGE / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if reaches_into_the_save(node)
    ]
    assert found == []
