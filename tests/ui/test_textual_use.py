"""Only the keyboard module may use Textual's private parts."""

import ast
import re
from pathlib import Path

from textual.app import App
from textual.widget import Widget

import tracker

PACKAGE = Path(tracker.__file__).parent
PRIVATE_MODULE = re.compile(r"textual\.(drivers\b|(\w+\.)*_)")
PRIVATE_NAME = re.compile(r"_[a-z]")


def names_in(source):
    """Each module that is imported or named, attribute used and function defined."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) != "os":
            yield node.attr
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield node.name
        elif isinstance(node, ast.Constant) and PRIVATE_MODULE.match(str(node.value)):
            yield node.value


def private_uses(source):
    textuals = set(filter(PRIVATE_NAME.match, {*dir(App()), *dir(Widget())}))
    return {n for n in names_in(source) if n in textuals or PRIVATE_MODULE.match(n)}


def test_the_search_finds_imports_attributes_and_overrides():
    source = "from textual import _time\ndef _display(self): self._driver.write('')"
    assert private_uses(source) == {"textual._time", "_display", "_driver"}


def test_only_the_keyboard_uses_private_parts_of_textual():
    sources = {path: path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}
    uses = {
        path.name: private_uses(source)
        for path, source in sources.items()
        if re.search(r"textual\b|TrackerApp", source)
    }
    assert uses.pop("keyboard.py")
    assert {name: found for name, found in uses.items() if found} == {}
