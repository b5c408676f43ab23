"""The help screen: the keys of the top layer, then its reference text."""

from collections.abc import Iterable, Mapping
from itertools import groupby

from tracker.core.text import Line, Span, line
from tracker.fight import Fight
from tracker.ui.toolkit.bindings import Action, key_name
from tracker.ui.toolkit.layer import Layer
from tracker.ui.toolkit.layout import beside, filled, fit, title
from tracker.ui.toolkit.reader import Reader

_WIDTH_FOR_TWO_COLUMNS = 140

_PROMPTS = (
    "Choosing a target: type a label, or only its number, or move to it. Enter alone "
    "takes the last target. Tab changes weapon, + and - make the roll better or worse, "
    "[ and ] change the modifier, and ! lets you type every roll. Where the game "
    "allows, * changes how a group picks among several targets.",
    "Rolling: type what the dice show, or =17 for a shouted total. Enter rolls for "
    "you, and r rolls all the rest. ← goes back one roll, even an automatic one. Esc "
    "pauses and loses nothing.",
    "Marks in the list: ▶ is up, ✓ has acted, ● is marked, + is a folded group, in "
    "which ! means hurt.",
)


def reference_topic(heading: str, paragraphs: Iterable[str]) -> list[Line]:
    return [(), title(heading), *map(line, paragraphs)]


def command_list(commands: Mapping[str, str], margin: int) -> list[Line]:
    """A row for each verb and its help. The help starts `margin` cells in."""
    rows = [
        line(Span(verb.ljust(margin), "key"), does) for verb, does in commands.items()
    ]
    return [(), title("Commands for the : line, where help VERB says more"), *rows]


def fight_reference(fight: Fight) -> list[Line]:
    """What the GM's help says after the keys."""
    commands = {verb: spec.help for verb, spec in sorted(fight.commands.items())}
    return [
        *reference_topic("At a prompt", _PROMPTS),
        *reference_topic(f"{fight.system.title} in brief", fight.system.reference),
        *command_list(commands, 10),
    ]


def _key_row(action: Action) -> Line:
    keys = " ".join(map(key_name, action.keys))
    return line(Span(f"{keys:9} ", "key"), action.help)


def _key_rows(actions: Iterable[Action]) -> list[Line]:
    """A row for each action that has a key, under the heading of its topic."""
    rows: list[Line] = []
    keyed = (action for action in actions if action.keys)
    for topic, alike in groupby(keyed, key=lambda action: action.topic):
        if topic:
            rows += [(), title(topic)] if rows else [title(topic)]
        rows += map(_key_row, alike)
    return rows


def _in_two_columns(rows: list[Line], width: int) -> list[Line]:
    """Splits rows into two columns, between two topics if possible."""
    middle = (len(rows) + 1) // 2
    gaps = (at + 1 for at, row in enumerate(rows) if not row)
    half = next((at for at in gaps if at >= middle), middle)
    left = [fit(row, width // 2) for row in rows[:half]]
    return beside(left, filled(rows[half:], half))


class Help(Reader):
    """A layer's keys, followed by its reference. Tab skips to the reference."""

    def __init__(self, layer: Layer) -> None:
        name = f"Help: {layer.help_title.lower()}"
        super().__init__(layer.stack, name, self._everything)
        self._keys = _key_rows(layer.actions)
        self._reference = layer.reference()
        if self._reference:
            self.extras["tab"] = ("keys, or prompts and rules", self._turn_over)

    def _everything(self, width: int) -> list[Line]:
        keys = self._keys
        if width >= _WIDTH_FOR_TWO_COLUMNS:
            keys = _in_two_columns(keys, width)
        return [*keys, *self._reference]

    def _turn_over(self) -> None:
        self.turn_between(self._everything, lambda width: self._reference[1:])
