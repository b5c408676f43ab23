"""The armor panel: how much armor is left, what breaks next, and how it adds up.

Armor Die d3 d4 [d5] □d6
■■□ tire vest
▨   cardboard breaks on 1–2
◆◆  bin lid, knee pads
◖   hubcap    +1 AC
"""

from tracker.core.state import State
from tracker.core.text import Line, Span, line, plain, plural
from tracker.core.views import FOLDS, UNBROKEN, marked_as
from tracker.rules.umerica.armor import (
    armor_die,
    burden,
    feeble_pieces,
    flat_soak,
    fumble_parts,
    next_to_break,
)
from tracker.rules.umerica.dice_chain import CHAIN, sides_at, step_of
from tracker.rules.umerica.items import Piece
from tracker.rules.umerica.options import is_classic
from tracker.rules.umerica.sheet import UmericaSheet

LEGEND = {
    "■": "armor step",
    "□": "lost step",
    "▨": "feeble",
    "▣": "impervious",
    "◆": "ablative",
    "◖": "shield",
    "←": "breaks next",
    "▼": "armor lost",
    "[d5]": "Armor Die",
}
_MOST_SQUARES = 5
_MARK_WIDTH = 3
_BREAKS = "breaks\xa0"  # left out of "breaks on 1–2" where the row is too long


def _chain(state: State, sheet: UmericaSheet, width: int) -> Line:
    """The steps held, the Armor Die and the steps lost, as many as fit."""
    sides = armor_die(state, sheet)
    held = step_of(sides) if sides else 0
    whole = sum(piece.max_rating for piece in sheet.pieces)
    below = [Span(f"d{die} ", "accent") for die in CHAIN[: max(0, held - 1)]]
    lost = [Span(f" □d{die}", "dim") for die in CHAIN[held:whole]]
    now = Span(f"[d{sides}]", "marked") if sides else Span("none", "strong")
    flat = flat_soak(state, sheet)
    plus = Span(f"+{flat}" if flat else "", "strong")
    label = "Armor Die "
    before = after = ""
    while True:
        row = line(Span(label + before, "dim"), *below, now, plus, *lost)
        if len(plain(row) + after) <= width or not (below or lost):
            return line(*row, Span(after, "dim"))
        if "Die" in label:
            label = "Armor "
        elif len(below) >= len(lost):
            below, before = below[1:], "…"
        else:
            lost, after = lost[:-1], "…"


def mark(piece: Piece) -> Span:
    """A piece's mark, such as `■■□` for two steps left of three."""
    if piece.destroyed:
        return Span("✗", "bad")
    shape, style = "■", "accent"
    if piece.feeble:
        shape, style = "▨", "warn"
    elif piece.impervious:
        shape, style = "▣", "good"
    if piece.kind != "rated":
        return Span("◖" if piece.kind == "shield" else "◆", style)
    if piece.max_rating > _MOST_SQUARES:
        return Span(f"{shape}{piece.rating}/{piece.max_rating}", style)
    lost = piece.max_rating - piece.rating
    return Span(shape * piece.rating + "□" * lost, style)


def _properties(piece: Piece) -> str:
    words = {
        f"{piece.ac_bonus:+} AC": piece.ac_bonus,
        f"soak {piece.soak}": piece.soak,
        "natural": piece.natural and "natural" not in piece.name.casefold(),
        "impervious": piece.impervious,
    }
    return ", ".join(word for word, holds in words.items() if holds)


def _piece_row(marks: Span, name: Line, notes: Line, width: int) -> Line:
    """A mark, a name, and notes against the right edge."""
    lead = line(marks, " " * (1 + max(0, _MARK_WIDTH - len(marks.text))), *name)
    if not plain(notes):
        return lead
    if len(plain(lead + notes)) >= width:
        notes = tuple(x._replace(text=x.text.removeprefix(_BREAKS)) for x in notes)
    gap = max(1, width - 1 - len(plain(lead + notes)))
    return line(*lead, " " * gap, *notes)


def _piece_rows(state: State, sheet: UmericaSheet, width: int) -> list[Line]:
    """A row for each piece. Plain ablatives share one, and so do the destroyed."""
    doomed = None if is_classic(state) else next_to_break(sheet)
    feeble = feeble_pieces(sheet) if doomed else []
    has_a_choice = len(sheet.intact) > 1
    ablatives = [x for x in sheet.intact if x.kind == "ablative" and not _properties(x)]

    def named(pieces: list[Piece]) -> Line:
        spans = []
        for piece in pieces:
            is_next = has_a_choice and piece is doomed
            spans += [Span(", "), Span(piece.name, "warn" if is_next else "")]
            spans += [Span("←", "warn strong")] * is_next
        return tuple(spans[1:])

    rows = []
    for piece in sheet.intact:
        if piece in ablatives:
            continue
        notes = line(Span(_properties(piece), "dim"))
        if piece in feeble or (piece is doomed and not has_a_choice):
            breaks = f"{_BREAKS}on\xa0{'1–2' if feeble else 1}"
            if plain(notes):
                notes += line(Span(", ", "dim"))
            notes += line(Span(breaks, "warn" if feeble else "dim"))
        rows.append(_piece_row(mark(piece), named([piece]), notes, width))
    if ablatives:
        marks = Span("◆" * len(ablatives), "accent")
        if len(ablatives) > _MARK_WIDTH:
            marks = Span(f"◆×{len(ablatives)}", "accent")
        row = _piece_row(marks, named(ablatives), line(Span("ablative", "dim")), width)
        if len(plain(row)) > width:
            row = _piece_row(marks, named(ablatives), (), width)
        rows.append(row)
    return marked_as(FOLDS, rows) + marked_as(f"{FOLDS} {UNBROKEN}", _wreckage(sheet))


def _wreckage(sheet: UmericaSheet) -> list[Line]:
    names = [piece.name for piece in sheet.pieces if piece.destroyed]
    if not names:
        return []
    # Each name is a span of its own, so that only the latest loss is highlighted.
    listed = [Span(part, "dim") for name in names for part in (", ", name)][1:]
    words = line(*listed, Span(" destroyed", "dim"))
    if len(names) > 1:
        words = line(Span(f"{len(names)} destroyed: ", "dim"), *listed)
    return [_piece_row(Span("✗", "bad"), words, (), 0)]


def armor_rows(state: State, sheet: UmericaSheet, width: int) -> list[Line]:
    rows = _piece_rows(state, sheet, width)
    if is_classic(state):
        return rows
    if not sheet.pieces:
        return [line(Span("No armor", "dim"))]
    return [_chain(state, sheet, width), *rows]


def _sum(parts: list[tuple[int, str]]) -> str:
    added = " ".join(f"{amount:+} {name}".strip() for amount, name in parts)
    return added.removeprefix("+")


def armor_die_working(state: State, sheet: UmericaSheet) -> list[Line]:
    """Such as `Armor d5: step 3 = 2 vest +1 cap`, if several pieces add up."""
    parts = [(piece.rating, piece.name) for piece in sheet.pieces if piece.rating]
    if len(parts) < 2 or is_classic(state):
        return []
    steps = sum(amount for amount, _ in parts)
    return [
        line(Span(f"Armor d{sides_at(steps)}: step {steps} = {_sum(parts)}", "dim"))
    ]


def burden_working(state: State, sheet: UmericaSheet) -> list[Line]:
    """The arithmetic of the Fumble Die and the check penalty."""
    parts = [(amount, name) for amount, name in fumble_parts(state, sheet) if amount]
    if not parts or is_classic(state):
        return []
    load = burden(state, sheet)
    steps = sum(amount for amount, _ in parts)
    fumble = f"Fumble d{load.fumble_die}: step {steps} = {_sum(parts)}"
    if steps < step_of(load.fumble_die):
        fumble += f", never below d{load.fumble_die}"
    check = f"Check {load.check_penalty} = 1 - {plural(steps, 'step')}"
    return [line(Span(fumble, "dim")), *[line(Span(check, "dim"))] * (steps > 1)]
