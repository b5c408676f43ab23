"""The help: one page of keys and marks. Tab and typing find the rest."""

from collections.abc import Iterable, Mapping
from itertools import accumulate, chain
from typing import Any

from tracker.core.combat import ways_to_pick
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, joined, line, plain
from tracker.fight import Fight
from tracker.ui.toolkit.bindings import Action, key_name
from tracker.ui.toolkit.dialog import Keys, On, dim, steps
from tracker.ui.toolkit.layout import beside, filled, fit, title, wrap
from tracker.ui.toolkit.picker import has_every_word
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import MOVES, Layer, Topic

_KEY_MARGIN = 6
_LEAST_COLUMN = 36
_LEADS = ("key", "accent")
_HARD_SPACE = "\xa0"

_MARKS = {
    "▶": "is up",
    "✓": "has acted",
    "●": "marked",
    "+": "folded group",
    "✗": "fallen",
    "»": "new turn",
}
CHOOSING = (
    "To choose a target, type a label such as m2, or only its number, or move to it "
    "with the arrows. Enter alone takes the last target. Tab changes weapon."
)
ROLLING = (
    "To roll, type what the dice show, or =17 for a total that has its modifiers "
    "added. Enter rolls that one for you, and r rolls all the rest."
)
_GOING_BACK = (
    "← goes back one roll, even an automatic one. Esc pauses the attack and loses "
    "nothing: Enter resumes it."
)


# What the help says


def paragraphs(heading: str, texts: Iterable[str]) -> Topic:
    return Topic(heading, [(Span("· ", "accent"), Span(text)) for text in texts])


def _keyed_row(key: str, effect: str, margin: int = _KEY_MARGIN) -> Line:
    return (Span(key.ljust(margin - 1) + " ", "key"), Span(effect))


def command_list(commands: Mapping[str, str]) -> Topic:
    rows = [_keyed_row(verb, does, 10) for verb, does in commands.items()]
    return Topic("Commands, typed after :", rows)


def marks_of(system: RuleSystem[Any]) -> list[Topic]:
    """The legend of a fight's screen: the list's and log's marks, then the game's."""

    def row(marks: Mapping[str, str]) -> Line:
        # Hard spaces keep each mark on one row with its meaning.
        pairs = (
            (Span(mark, "strong"), Span(f" {means}".replace(" ", _HARD_SPACE), "dim"))
            for mark, means in marks.items()
        )
        return joined(pairs, "  ")

    return [Topic("Marks", [row(marks) for marks in (_MARKS, system.legend) if marks])]


def _aiming_keys(system: RuleSystem[Any]) -> Topic:
    rows = [
        _keyed_row(" ".join(param.nudge), f"{param.name}: {param.help}")
        for param in system.commands["attack"].params
        if param.nudge
    ]
    if len(ways_to_pick(system)) > 1:
        rows.append(_keyed_row("*", "How a group picks among several targets"))
    rows.append(_keyed_row("!", "Type every roll of this attack, the foes' too"))
    return Topic("While you choose a target", rows)


def fight_reference(fight: Fight) -> list[Topic]:
    system = fight.system
    commands = {verb: spec.help for verb, spec in sorted(fight.commands.items())}
    return [
        paragraphs(f"{system.title} in brief", system.reference),
        paragraphs("At a prompt", (CHOOSING, ROLLING, _GOING_BACK)),
        _aiming_keys(system),
        command_list(commands),
    ]


def _key_topics(actions: Iterable[Action]) -> list[Topic]:
    rows: dict[str, list[Line]] = {}
    for action in actions:
        if action.keys:
            row = _keyed_row(key_name(action.keys[0]), action.help)
            if others := " ".join(map(key_name, action.keys[1:])):
                row += (Span(f" (or {others})", "dim"),)
            rows.setdefault(action.topic, []).append(row)
    return [Topic(*topic) for topic in rows.items()]


# Drawing


def _is_keyed(row: Line) -> bool:
    return bool(row) and row[0].style == "key"


def _hanging(rows: Iterable[Line], width: int) -> list[Line]:
    """Wraps rows, so that the text stays clear of its key or bullet."""
    return [
        part
        for row in rows
        for part in wrap(row, width, len(row[0].text) if row[0].style in _LEADS else 0)
    ]


def _drawn(topic: Topic, width: int) -> list[Line]:
    """A topic's rows. Short lines about keys go in two columns, where those fit."""
    column = width // 2
    long = [row for row in topic.rows if len(plain(row)) > column]
    in_columns = all(map(_is_keyed, topic.rows)) and len(long) * 2 < len(topic.rows)
    if column < _LEAST_COLUMN or not in_columns:
        rows = _hanging(topic.rows, width)
    else:
        each = [_hanging([row], column - 1) for row in topic.rows]
        ends = list(accumulate(map(len, each)))
        half = next(end for end in ends if 2 * end >= ends[-1])
        wrapped = list(chain(*each))
        left, right = wrapped[:half], wrapped[half:]
        rows = beside([fit(row, column) for row in left], filled(right, half))
    return [title(topic.heading), *rows] if topic.heading else rows


def _found(topics: Iterable[Topic], query: str) -> list[Topic]:
    """The rows that hold every word of the query. One letter looks up that key."""

    def fits(heading: str, row: Line) -> bool:
        if len(query) == 1:
            return _is_keyed(row) and query in row[0].text.split()
        text = plain(row).replace(_HARD_SPACE, " ")
        return has_every_word(f"{heading} {text}", query)

    return [
        Topic(heading, [row for row in rows if fits(heading, row)])
        for heading, rows in topics
    ]


class Help(Reader):
    """A layer's first topic of keys and its legend, with two more pages behind Tab."""

    has_field = True

    def __init__(self, layer: Layer) -> None:
        super().__init__(layer.stack, f"Help: {layer.help_title.lower()}", self._rows)
        lacking = layer.lacking()
        keys = _key_topics(each for each in layer.actions if each.name not in lacking)
        pages = {
            "first page": [*keys[:1], *layer.legend()],
            "rules and commands": layer.reference(),
            "more keys": keys[1:],
        }
        self._pages = [(name, topics) for name, topics in pages.items() if topics]
        self._everything = [*keys, *layer.legend(), *layer.reference()]

    def edited(self) -> None:
        self.turn_to(self._rows)

    def _turn_page(self) -> None:
        self._pages.append(self._pages.pop(0))
        self.editor.set("")
        self.edited()

    def keys(self) -> Keys:
        yield On("tab", self._turn_page, self._pages[1][0] if self._pages[1:] else "")
        yield from steps(MOVES, self.scroll, "scrolls" if self.scrolls else "")
        yield On("enter ?", self.close)

    def _rows(self, width: int) -> list[Line]:
        _, topics = self._pages[0]
        if query := self.editor.text.strip():
            topics = _found(self._everything, query)
        gap: list[Line] = [()] if width > _LEAST_COLUMN else []
        rows: list[Line] = []
        for topic in topics:
            if topic.rows:
                rows += [*(gap if rows else ()), *_drawn(topic, width)]
        return rows or [dim("Nothing matches.")]

    def footer(self, width: int) -> list[Line]:
        label = line(Span("Find: ", "key"))
        return [self.field_row(label, width, "type a key or a word")]
