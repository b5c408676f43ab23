"""The start screen: resume, open, make or try a fight."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracker.core.commands import Param
from tracker.core.errors import Damaged, Refusal
from tracker.core.text import Line, Span, line
from tracker.engine.systems import load_system, system_names
from tracker.fight import Fight
from tracker.fight.saves import Summary, summarize
from tracker.ui import actions
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.picker import ROW_TOKEN, list_box
from tracker.ui.layer import Cursor
from tracker.ui.layout import fit, scrolled, spread, widest
from tracker.ui.screens.base import FightOpener, Screen
from tracker.ui.stack import LayerStack


class StartScreen(Cursor, Screen):
    table = actions.START
    help_title = "The start screen"

    def __init__(self, stack: LayerStack, play: FightOpener) -> None:
        super().__init__(stack)
        self.play = play
        self.paths, self.at, self.top = stack.saves.recent(), 0, 0
        self._name_width = widest(path.stem for path in self.paths)
        self._summaries: dict[Path, Summary] = {}
        self.offers: list[tuple[str, Callable[[], None]]] = [
            # By name alone: loading every game here would let one broken package bar all fights.
            *(
                (f"Try the example fight for {name}", partial(self._demo, name))
                for name in system_names()
            ),
            ("Make a new fight", self.do_new),
        ]

    def move(self, rows: int) -> None:
        self.at = max(0, min(self.at + rows, len(self.paths) + len(self.offers) - 1))

    def click(self, token: str) -> None:
        if token.startswith(ROW_TOKEN):
            self.at = int(token.removeprefix(ROW_TOKEN))
            self.do_choose()

    def _play(self, path: Path) -> None:
        try:
            self.stack.switch(self.play(self.stack, Fight(path)))
        except Damaged as damage:
            self._offer_recovery(path, str(damage).rpartition(":")[0])

    def _offer_recovery(self, damaged: Path, what: str) -> None:
        saves = self.stack.saves
        params = (
            Param(
                "name", "for the recovered copy; the original is kept", required=True
            ),
        )
        values = {"name": saves.unused_name(f"{damaged.stem[:60]}-recovered")}
        form = Form(
            self.stack,
            "Recover what is whole",
            params,
            values,
            lambda v: self._play(saves.recover(damaged, v["name"])),
        )
        self.stack.push(form).error = what

    def _demo(self, system: str) -> None:
        self._play(self.stack.saves.demo(load_system(system)))

    def do_choose(self) -> None:
        if self.at < len(self.paths):
            self._play(self.paths[self.at])
        else:
            self.offers[self.at - len(self.paths)][1]()

    def do_replay(self) -> None:
        from tracker.ui.screens.replay import ReplayScreen

        if self.at >= len(self.paths):
            raise Refusal("put the cursor on a fight to replay it")
        self.stack.push(ReplayScreen(self.stack, self.paths[self.at], play=self.play))

    def _system(self) -> tuple[Param, dict[str, str]]:
        names = tuple(system_names())
        return Param("system", "the game", required=True, choices=names), {
            "system": names[0]
        }

    def do_demo(self) -> None:
        param, values = self._system()
        self.stack.push(
            Form(
                self.stack,
                "An example fight",
                (param,),
                values,
                lambda v: self._demo(v["system"]),
            )
        )

    def do_new(self) -> None:
        def submit(values: dict[str, str]) -> None:
            earlier = (
                [str(self.stack.saves.existing(values["party_from"]))]
                if values["party_from"]
                else []
            )
            self._play(
                self.stack.saves.create(
                    values["name"], None if earlier else values["system"], earlier
                )[0]
            )

        system, values = self._system()
        earlier = Param(
            "party_from",
            "an earlier fight to carry on from",
            choices=tuple(p.stem for p in self.paths),
        )
        params = (
            Param("name", "what to call the fight", required=True),
            system,
            earlier,
        )
        self.stack.push(Form(self.stack, "A new fight", params, values, submit))

    def do_open_path(self) -> None:
        params = (
            Param("fight", "a name, or a path ending in .msgpack", required=True),
        )
        self.stack.push(
            Form(
                self.stack,
                "Open a fight",
                params,
                {},
                lambda v: self._play(self.stack.saves.existing(v["fight"])),
            )
        )

    def _fight_row(self, path: Path, width: int) -> Line:
        if path not in self._summaries:
            self._summaries[path] = summarize(path)
        fight = self._summaries[path]
        facts = line(
            Span(f" {fight.system:12} {fight.progress:11} ", "dim"),
            Span(fight.cast, "party"),
        )
        name = fit(
            line(Span(path.stem, "strong")), min(width // 3 + 2, self._name_width)
        )
        left = (
            Span(" "),
            *name,
            *(line(Span(f" {fight.problem}", "bad")) if fight.problem else facts),
        )
        return spread(
            left,
            line(Span(f" {fight.when[5:] if width < 100 else fight.when} ", "dim")),
            width,
        )

    def header(self, width: int) -> Line:
        return line(
            " ",
            Span("tracker", "title"),
            Span(" · every fight is saved as you play", "dim"),
        )

    def body(self, width: int, height: int) -> list[Line]:
        # Only the fights in view are opened.
        first = scrolled(
            self.top, self.at, len(self.paths) + len(self.offers), height - 2
        )
        rows = [
            self._fight_row(p, width - 2) if first <= at < first + height else ()
            for at, p in enumerate(self.paths)
        ]
        rows += [line(" ", Span(text, "accent")) for text, _ in self.offers]
        drawn, self.top = list_box(rows, self.at, first, (width, height), "Fights")
        return drawn

    def footer(self, width: int) -> list[Line]:
        resumes = (
            f"Enter resumes {self.paths[0].stem}." if self.paths and not self.at else ""
        )
        return [
            line(resumes),
            line(Span(f"Saves are in {self.stack.saves.folder}", "dim")),
        ]
