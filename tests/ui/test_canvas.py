"""What Textual sends for the canvas brings a terminal to the frame."""

from contextlib import asynccontextmanager
from random import Random

import pyte
import pytest
from textual.app import App
from textual.drivers.headless_driver import HeadlessDriver

from tracker.core.text import Span
from tracker.ui.toolkit.canvas import Canvas
from tracker.ui.toolkit.layout import link
from tracker.ui.toolkit.theme import DEFAULT, shipped_theme

SIZE = (12, 4)
SPANS = (
    Span("a"),
    Span("a", "bad"),
    Span("bb", "good"),
    Span("   "),
    Span(""),
    Span("竜"),
    Span("╭", "border"),
    Span("╭", "focus"),
    Span("too long for a row", "title"),
    Span("\x1b[2J"),
    link(Span("a"), "token"),
)


class Painter(App):
    """Shows frames, and gives back the codes that a terminal would have got."""

    CSS = Canvas.CSS

    def __init__(self):
        super().__init__(ansi_color=True)
        self.canvas = Canvas(shipped_theme(DEFAULT))
        self.sent = []

    def compose(self):
        yield from self.canvas.columns

    async def codes_for(self, frame):
        self.canvas.show(frame, SIZE[0], shipped_theme(DEFAULT))
        await self.pilot.pause(0)
        await self.pilot.pause(0)  # new widths are laid out before they are painted
        codes = "".join(self.sent)
        self.sent.clear()
        return codes

    async def afresh(self, frame):
        self.canvas.repaint()
        return await self.codes_for(frame)


@pytest.fixture
def painting(monkeypatch):
    @asynccontextmanager
    async def start():
        app = Painter()
        monkeypatch.setattr(HeadlessDriver, "is_headless", False)
        monkeypatch.setattr(HeadlessDriver, "write", lambda _, x: app.sent.append(x))
        async with app.run_test(size=SIZE) as app.pilot:
            yield app

    return start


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


async def test_mending_a_frame_looks_like_painting_it_afresh(painting):
    rng = Random(0)
    frame = [()] * SIZE[1]
    async with painting() as app:
        sent = [await app.afresh(frame)]
        for _ in range(200):
            frame = changed(frame, rng)
            sent.append(await app.codes_for(frame))
            whole = await app.afresh(frame)
            assert whole
            assert cells_after(*sent) == cells_after(whole)


async def test_only_the_rows_that_differ_are_sent(painting):
    async with painting() as app:
        await app.codes_for([(Span("Meg 20"),), (Span("Orc"),)])
        after = [(Span("Meg 17"),), (Span("Orc"),)]
        codes = await app.codes_for(after)
        assert "Meg 17" in codes
        assert "Orc" not in codes
        assert await app.codes_for(after) == ""


async def test_a_row_is_sent_only_as_far_as_its_last_visible_change(painting):
    orc = Span("Orc", "bad")
    async with painting() as app:
        await app.codes_for([(Span("Meg 20"), orc)])
        codes = await app.codes_for([(Span("Meg 17"), orc)])
        assert "Meg 17" in codes
        assert "Orc" not in codes
        assert await app.codes_for([(link(Span("Meg 17"), "token"), orc)]) == ""


async def test_a_change_in_one_pane_does_not_resend_its_neighbour(painting):
    corner = Span("╭", "border")

    def frame(hp):
        return [(), (corner, Span("────"), corner), (Span("Meg   "), Span(hp, "bad"))]

    async with painting() as app:
        await app.codes_for(frame("20"))
        codes = await app.codes_for(frame("17"))
    assert "17" in codes
    assert "Meg" not in codes


async def test_a_wide_character_survives_the_edge_of_a_pane(painting):
    corner = Span("╭", "border")
    async with painting() as app:
        codes = await app.codes_for(
            [(Span("a竜竜竜竜"),), (corner, Span("──"), corner)]
        )
    assert "".join(cell.data for cell in cells_after(codes)[0]) == "a竜竜竜竜   "


@pytest.mark.parametrize("drawn_as", ["x", "xxx"], ids=["narrower", "wider"])
async def test_an_emoji_of_another_width_moves_nothing_beside_it(painting, drawn_as):
    def frame(name, hp):
        return [(Span(f"{name} hp "), Span(hp, "good"), Span("|", "border"))]

    async with painting() as app:
        sent = [await app.codes_for(frame("👍🏽", hp)) for hp in ("25", "22")]
    row = cells_after(*(codes.replace("👍🏽", drawn_as) for codes in sent))[0]
    assert "".join(cell.data for cell in row[2:]) == " hp 22|   "
    assert len({cell.bg for cell in row}) == 1


async def test_spaces_cost_no_codes_unless_they_show(painting):
    spaced = (Span("a", "bad"), Span(" "), Span("b", "bad"), Span(" ", "caret"))
    async with painting() as app:
        codes = await app.codes_for([spaced])
    assert "a b" in codes
    assert [cell.reverse for cell in cells_after(codes)[0][:5]] == [0, 0, 0, 1, 0]
