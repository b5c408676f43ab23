"""The architecture page names only what is there."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "tracker"
PAGE = (ROOT / "docs/architecture.md").read_text("utf-8")


def test_every_file_that_it_names_exists():
    paths = re.findall(r"`([\w.]+/[\w./]*|\w+\.(?:py|toml))`", PAGE)
    missing = [
        path
        for path in paths
        if not (SOURCE / path).exists() and not (ROOT / path).exists()
    ]
    assert len(paths) > 30
    assert missing == []


def test_every_function_is_in_the_file_that_it_says():
    places = re.findall(r"`(\w+)`\s+in\s+`([\w/]+\.py)`", PAGE)
    assert len(places) > 5
    for function, path in places:
        assert f"def {function}(" in (SOURCE / path).read_text("utf-8"), path


def test_it_lists_every_package():
    listed = re.findall(r"^\| `(\w+)` \|", PAGE, re.MULTILINE)
    packages = [each.parent.name for each in SOURCE.glob("*/__init__.py")]
    assert sorted(listed) == sorted(packages)
