"""The campaign's record on the screen, with a chart of health and armor."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tracker.core.text import Line, Span, joined, line, plain
from tracker.reports.record import (
    Character,
    Reading,
    Record,
    record_markdown,
    record_of,
)
from tracker.ui.dialogs.files import file_field, typed_path, write_rows
from tracker.ui.toolkit.dialog import On, dim
from tracker.ui.toolkit.form import Form, Values
from tracker.ui.toolkit.layout import clamp, fit, title, widest
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import LayerStack

_BLOCKS = "·▁▂▃▄▅▆▇"  # the dot is none left; a full block would touch the row above
_WIDEST_NAME = 14
_BESIDE_THE_BARS = len(" health ") + len(" 9999/9999")
_FILE = file_field("for the players: it has no prepared fight")

Column = tuple[int, float] | None  # a fight's place and how far into it; or a gap


class CampaignRecord(Reader):
    def __init__(self, stack: LayerStack, path: Path) -> None:
        super().__init__(stack, "The campaign")
        self._record_of = partial(record_of, path, stack.saves.folder)
        self.extras = [On("w", self._ask_for_file, "write it for the players")]
        self.load(self._record_of, self._show)

    def _show(self, found: Record) -> None:
        self.name = found.title
        self.turn_to(partial(_rows, found))

    def _ask_for_file(self) -> None:
        given = {"file": "campaign.md"}
        form = Form(self.stack, "Write Markdown", (_FILE,), given, self._write)
        self.stack.push(form)

    def _write(self, values: Values) -> None:
        path = typed_path(values["file"])
        write_rows(path, record_markdown(self._record_of(for_players=True)))
        self.stack.notice = f"Wrote the players' version to {path.absolute()}"


def _columns(fights: int, width: int) -> list[Column]:
    """Shares the width among the fights. If they outnumber it, some are skipped."""
    each = (width + 1) // fights - 1
    if each < 2:
        count = min(fights, width)
        return [((at + 1) * fights // count - 1, 1) for at in range(count)]
    columns: list[Column] = []
    for fight in range(fights):
        columns += [None, *((fight, at / (each - 1)) for at in range(each))]
    return columns[1:]


def _reading_at(character: Character, column: Column) -> Reading | None:
    if column is None or column[0] not in character.readings:
        return None
    fight, share = column
    readings = character.readings[fight]
    return readings[round(share * (len(readings) - 1))]


def _block(value: int, most: int) -> str:
    """Only the most gets the tallest block, and only nothing gets the dot."""
    tallest = len(_BLOCKS) - 1
    return _BLOCKS[clamp(value * tallest // max(1, most), min(1, value), tallest)]


def _health_block(reading: Reading | None) -> Span:
    if reading is None:
        return Span(" ")
    ink = "good" if reading.health * 2 > reading.full_health else "warn"
    ink = ink if reading.health * 4 > reading.full_health else "bad"
    return Span(_block(reading.health, reading.full_health), ink)


def _bars(character: Character, columns: Sequence[Column], names: int) -> list[Line]:
    readings = [_reading_at(character, column) for column in columns]
    known = [x for fight in character.readings.values() for x in fight if x]
    if not known:
        return []
    now = known[-1]
    name = fit(line(Span(character.who.name, "party strong")), names)
    health = f" {now.health}/{now.full_health}"
    if character.who.status != "ok":
        health = f" {character.who.status}"
    rows = [line(*name, Span(" health ", "dim"), *map(_health_block, readings), health)]
    if most := max(reading.armor for reading in known):
        blocks = "".join(_block(x.armor, most) if x else " " for x in readings)
        lead = Span(" " * names + " armor  ", "dim")
        rows.append(line(lead, Span(blocks, "accent"), f" {now.armor}"))
    return rows


def _chart(record: Record, width: int) -> list[Line]:
    if not record.party:
        return [line(Span("No party has come yet.", "dim"))]
    names = min(_WIDEST_NAME, widest(each.who.name for each in record.party))
    columns = _columns(len(record.fights), max(1, width - names - _BESIDE_THE_BARS))
    rows = [line(" " * (names + len(" health ")), *dim(_axis(record, columns)))]
    return rows + [row for each in record.party for row in _bars(each, columns, names)]


def _axis(record: Record, columns: Sequence[Column]) -> str:
    """Each fight's number and name above its bars, as far as there is room."""
    each = columns.index(None) if None in columns else len(columns)
    if len(record.fights) > 1 and None not in columns:
        return "1" + str(len(record.fights)).rjust(len(columns) - 1)
    labels = (
        fit(line(f"{number} {fight.summary.name}" if each > 5 else str(number)), each)
        for number, fight in enumerate(record.fights, 1)
    )
    return " ".join(map(plain, labels))


def _grid(record: Record) -> list[Line]:
    grid = record.grid()
    sizes = [min(_WIDEST_NAME, widest(column)) for column in zip(*grid, strict=True)]
    return [
        joined(
            fit(line(Span(cell, "" if number else "dim")), size, right=at > 1)
            for at, (cell, size) in enumerate(zip(row, sizes, strict=True))
        )
        for number, row in enumerate(grid)
    ]


def _rows(record: Record, width: int) -> list[Line]:
    rows = [line(Span(note, "warn")) for note in record.notes]
    rows += [*_chart(record, width), (), *_grid(record)]
    stories = [(each.who.name, each.story()) for each in record.party]
    for number, fight in enumerate(record.fights, 1):
        name = fight.summary.name
        behind = Span("  behind" if fight.behind else "", "warn")
        result = Span(f"  {fight.result}", "dim")
        rows += [(), line(*title(f"{number} {name}"), result, behind)]
        rows += [
            line(Span(who, "party"), f" {story[name]}")
            for who, story in stories
            if name in story
        ]
    return rows
