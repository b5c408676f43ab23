"""What the canvas sends brings a terminal to the frame, whatever it showed before."""

from random import Random

import pyte
import pytest

from tracker.core.text import Span
from tracker.ui.toolkit.canvas import Canvas
from tracker.ui.toolkit.layout import link
from tracker.ui.toolkit.stack import LayerStack

SIZE = (12, 4)
SPANS = (
    Span("a"),
    Span("a", "bad"),
    Span("bb", "good"),
    Span("   "),
    Span(""),
    Span("竜"),
    Span("too long for a row", "title"),
    Span("\x1b[2J"),
    link(Span("a"), "token"),
)


@pytest.fixture
def new_canvas(saves):
    return lambda: Canvas(LayerStack(saves))


def codes_for(canvas, frame):
    canvas.show(frame, SIZE)
    return canvas.changes()


def cells_after(*codes):
    screen = pyte.Screen(*SIZE)
    pyte.Stream(screen).feed("\x1b[?7l" + "".join(codes))
    return [[screen.buffer[y][x] for x in range(SIZE[0])] for y in range(SIZE[1])]


def changed(frame, rng):
    """One span is put in, taken out or replaced."""
    y = rng.randrange(len(frame))
    at = rng.randint(0, len(frame[y]))
    new = rng.sample(SPANS, rng.randint(0, 1))
    row = (*frame[y][:at], *new, *frame[y][at + rng.randint(0, 1) :])
    return [*frame[:y], row[:6], *frame[y + 1 :]]


def test_mending_a_frame_looks_like_painting_it_afresh(new_canvas):
    rng = Random(0)
    for _ in range(10):
        canvas = new_canvas()
        frame = [()] * SIZE[1]
        sent = []
        for _ in range(30):
            frame = changed(frame, rng)
            sent.append(codes_for(canvas, frame))
            assert cells_after(*sent) == cells_after(codes_for(new_canvas(), frame))


def test_only_the_spans_that_differ_are_sent(new_canvas):
    canvas = new_canvas()
    codes_for(canvas, [(Span("Meg "), Span("20"), Span(" hp")), (Span("Orc"),)])
    after = [(Span("Meg "), Span("17"), Span(" hp")), (Span("Orc"),)]
    codes = codes_for(canvas, after)
    assert "17" in codes
    assert not any(word in codes for word in ("Meg", "hp", "Orc"))
    assert codes_for(canvas, after) == ""


@pytest.mark.parametrize("drawn_as", ["x", "xxx"], ids=["narrower", "wider"])
def test_an_emoji_of_another_width_moves_nothing_beside_it(new_canvas, drawn_as):
    def frame(name, hp):
        return [(Span(f"{name} hp "), Span(hp, "good"), Span("|", "border"))]

    canvas = new_canvas()
    sent = [codes_for(canvas, frame("👍🏽", hp)) for hp in ("25", "22")]
    row = cells_after(*(codes.replace("👍🏽", drawn_as) for codes in sent))[0]
    assert "".join(cell.data for cell in row[2:]) == " hp 22|   "
    assert len({cell.bg for cell in row}) == 1
