from random import Random

import pytest
from rich.cells import cell_len

from tracker.core.text import Span, line, plain
from tracker.ui.toolkit.layout import link, token_of, width_of, wrap


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("fits in it", ["fits in it"]),
        ("one two three four", ["one two", "  three", "  four"]),
        ("a unbreakableword", ["a", "  unbreaka", "  bleword"]),
        ("竜竜竜 竜竜竜竜竜", ["竜竜竜", "  竜竜竜竜", "  竜"]),
    ],
)
def test_rows_break_at_spaces_where_they_can(text, rows):
    assert [plain(row) for row in wrap(line(text), 10, indent=2)] == rows


def test_a_word_of_several_spans_stays_whole_and_keeps_its_look():
    name = link(Span("Old Meg", "party"), "meg")
    first, second = wrap(line("hits ", name, "."), 12)
    assert (plain(first), plain(second)) == ("hits Old", "Meg.")
    assert (second[0].style, token_of(second[0])) == ("party", "meg")


def test_no_row_is_too_wide_and_only_spaces_are_lost():
    rng = Random(0)
    pieces = ("a", "bbb", " ", "  ", "竜", "é", "e\u0301", "🎲")
    for _ in range(500):
        spans = line(*("".join(rng.choices(pieces, k=4)) for _ in range(6)))
        width = rng.randint(4, 20)
        rows = wrap(spans, width, indent=2)
        assert max(map(width_of, rows)) <= width
        kept = "".join(map(plain, rows))
        assert kept.replace(" ", "") == plain(spans).replace(" ", "")


def test_the_quick_measure_agrees_with_rich():
    characters = filter(str.isprintable, map(chr, range(0x3100)))
    assert [each for each in characters if width_of(line(each)) != cell_len(each)] == []
