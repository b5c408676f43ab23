"""Importing text into an empty fight, and comparing part of the result."""

from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.engine.systems import load_system
from tracker.files import importing


def read_import(system, state, texts):
    """Imports `(name, text)` pairs."""
    sources = importing.Sources(system, state)
    for name, text in texts:
        sources.add_text(name, text)
    return importing.into_fight(sources, sources.creatures())


def imported(text, system="umerica"):
    game = load_system(system) if isinstance(system, str) else system
    return read_import(game, State(), [("paste", text)])


def combatants(text, system="umerica"):
    """Each as its own keys and those of its sheet, as the JSON gives them."""
    game = load_system(system) if isinstance(system, str) else system
    scene = Scene(game, State())
    resolve(scene, imported(text, game).command, Sources())
    return [
        who.model_dump(mode="json") | game.sheet_json(scene.state, who)
        for who in scene.state.in_order()
    ]


def report(text, system="umerica"):
    return "\n".join(imported(text, system).report)


def part_of(found, expected):
    """`found` with only the keys that `expected` has, at any depth."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: part_of(found.get(key), expected[key]) for key in expected}
    are_lists = isinstance(expected, list) and isinstance(found, list)
    if are_lists and len(found) == len(expected):
        return list(map(part_of, found, expected))
    return found


def assert_reads(text, *expected, system="umerica"):
    assert part_of(combatants(text, system), list(expected)) == list(expected)
