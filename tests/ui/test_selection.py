from tracker.core.text import line, plain
from tracker.ui.toolkit.layout import beside, box, title
from tracker.ui.toolkit.selection import Cell, Selection

FRAME = [
    line("header"),
    *beside(
        box([line("Meg 龍 5/9"), line("Orc")], 14, 4, title("A")),
        box([line("AC 12"), line("Armor d5")], 12, 4, title("B")),
    ),
    line("footer"),
]


def dragged(start, end):
    selection = Selection(FRAME, start)
    selection.end = end
    return selection


def test_a_selection_stays_in_its_box():
    assert dragged(Cell(2, 5), Cell(5, 20)).text(FRAME) == "龍 5/9\nOrc"
    assert dragged(Cell(3, 19), Cell(0, 0)).text(FRAME) == "AC 12\nArmor"


def test_what_is_marked_is_what_is_copied():
    drawn = dragged(Cell(2, 1), Cell(2, 5)).drawn_on(FRAME)
    assert plain(span for span in drawn[2] if span.style == "marked") == "Meg 龍"
    assert list(map(plain, drawn)) == list(map(plain, FRAME))
