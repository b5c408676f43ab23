"""The start screen: resume, open, make or try a fight."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tracker.core.commands import Param
from tracker.core.errors import Damaged, Refusal
from tracker.core.text import Line, Span, line
from tracker.engine.systems import (
    is_featured,
    load_system,
    start_names,
    starts_of,
    system_names,
)
from tracker.fight import Fight
from tracker.fight.campaign import Summary, summarize
from tracker.ui import actions
from tracker.ui.screens.base import FightOpener, Screen
from tracker.ui.screens.replay import ReplayScreen
from tracker.ui.toolkit.form import Form, Values
from tracker.ui.toolkit.layer import Handlers, cursor_handlers
from tracker.ui.toolkit.layout import SPACE, fit, spread, widest
from tracker.ui.toolkit.picker import Choice, Picker, RowList, narrowed
from tracker.ui.toolkit.stack import LayerStack

_WIDTH_FOR_THE_YEAR = 100
_RECOVERED = Param(
    "name", "for the recovered copy; the original is kept", required=True
)
_NAME = Param("name", "what to call the fight", required=True)
_FIGHT = Param("fight", "a name, or a path ending in .msgpack", required=True)


class StartScreen(Screen):
    """Lists the saved fights, and then offers the examples and a new fight."""

    table = actions.START
    help_title = "The start screen"

    def __init__(self, stack: LayerStack, play: FightOpener) -> None:
        super().__init__(stack)
        self.play = play
        self.paths = stack.saves.recent()
        self.list = RowList()
        self._name_width = widest(path.stem for path in self.paths)
        self._summaries: dict[Path, Summary] = {}
        self.games = tuple(system_names())
        self.offers = [self._demo_offer(game) for game in self.games]
        self.offers.append(Choice("Make a new fight", "", self._ask_for_new))

    def _demo_offer(self, game: str) -> Choice:
        # Only a game that is not featured is loaded, to list the games it serves.
        starts = {} if is_featured(game) else starts_of(game)
        served = ", ".join(start.title for start in starts.values())
        name = f"Try the example fight for {game}"
        return Choice(name, served, partial(self._demo, game))

    def handlers(self) -> Handlers:
        return {
            **cursor_handlers(self.move),
            "choose": self._choose,
            "replay": self._replay,
            "new": self._ask_for_new,
            "demo": self._ask_for_demo,
            "find": self._find,
            "open_path": self._ask_for_path,
            "theme": self.choose_theme,
            "help": self.show_help,
            "quit": self.quit,
        }

    def wheel(self, rows: int, y: int) -> None:
        self.move(rows)

    def move(self, rows: int) -> None:
        self.list.move(rows, len(self.paths) + len(self.offers))

    def click(self, token: str) -> None:
        if self.list.click(token):
            self._choose()

    def _summary(self, path: Path) -> Summary:
        if path not in self._summaries:
            self._summaries[path] = summarize(path)
        return self._summaries[path]

    def _ask(
        self,
        name: str,
        params: Sequence[Param],
        submit: Callable[[Values], None],
        **values: str,
    ) -> Form:
        return self.stack.push(Form(self.stack, name, params, values, submit))

    # Opening

    def _play(self, path: Path) -> None:
        try:
            self.stack.switch(self.play(self.stack, Fight(path)))
        except Damaged:
            self._offer_recovery(path)

    def _offer_recovery(self, damaged: Path) -> None:
        saves = self.stack.saves

        def submit(values: Values) -> None:
            self._play(saves.recover(damaged, values["name"]))

        given = {"name": saves.unused_name(f"{damaged.stem[:60]}-recovered")}
        form = Form(self.stack, "Recover what is whole", (_RECOVERED,), given, submit)
        form.error = (
            f"{damaged} is damaged. What comes before the damage can be copied."
        )
        self.stack.push(form)

    def _demo(self, game: str) -> None:
        self._play(self.stack.saves.demo(load_system(game)))

    def _choose(self) -> None:
        if self.list.at < len(self.paths):
            self._play(self.paths[self.list.at])
        else:
            self.offers[self.list.at - len(self.paths)].take()

    def _find(self) -> None:
        choices = []
        for path in self.paths:
            fight = self._summary(path)
            party = ", ".join(fight.party)
            about = fight.problem or f"{fight.system}  {fight.progress}  {party}"
            choices.append(Choice(path.stem, about, partial(self._play, path)))
        guide = "Type part of a fight's name, its game or someone in its party."
        search = partial(narrowed, choices)
        self.stack.push(Picker(self.stack, "Find a fight", search, guide))

    def _replay(self) -> None:
        if self.list.at >= len(self.paths):
            raise Refusal("put the cursor on a fight to replay it")
        path = self.paths[self.list.at]
        self.stack.push(ReplayScreen(self.stack, path, play=self.play))

    def _game_param(self, games: Sequence[str]) -> Param:
        help = "whose rules to play by"
        return Param("system", help, required=True, choices=(*games,), label="Game")

    def _ask_for_demo(self) -> None:
        def submit(values: Values) -> None:
            self._demo(values["system"])

        params = (self._game_param(self.games),)
        self._ask("An example fight", params, submit, system=self.games[0])

    def _create(self, values: Values) -> None:
        saves = self.stack.saves
        if values["party_from"]:
            earlier = str(saves.existing(values["party_from"]))
            path, report = saves.create(values["name"], None, [earlier])
            self.stack.notice = " ".join(report)
        else:
            path, _ = saves.create(values["name"], values["system"])
        self._play(path)

    def _ask_for_new(self) -> None:
        names = tuple(path.stem for path in self.paths)
        earlier = Param(
            "party_from", "an earlier fight to carry on from", choices=names
        )
        params = (_NAME, self._game_param(start_names()), earlier)
        self._ask("A new fight", params, self._create, system=self.games[0])

    def _ask_for_path(self) -> None:
        def submit(values: Values) -> None:
            self._play(self.stack.saves.existing(values["fight"]))

        self._ask("Open a fight", (_FIGHT,), submit)

    # Drawing

    def _fight_row(self, path: Path, width: int) -> Line:
        fight = self._summary(path)
        name_width = min(width // 3 + 2, self._name_width)
        name = fit(line(Span(path.stem, "strong")), name_width)
        if fight.problem:
            about = line(Span(f" {fight.problem}", "bad"))
        else:
            progress = Span(f" {fight.system:12} {fight.progress:11} ", "dim")
            about = line(progress, Span(fight.cast, "party"))
        when = fight.when
        if width < _WIDTH_FOR_THE_YEAR:
            when = when.partition("-")[2]
        return spread((SPACE, *name, *about), line(Span(f" {when} ", "dim")), width)

    def header(self, width: int) -> Line:
        promise = Span(" · every fight is saved as you play", "dim")
        return line(" ", Span("tracker", "title"), promise)

    def body(self, width: int, height: int) -> list[Line]:
        # Only the fights in view are opened.
        in_view = self.list.in_view(len(self.paths) + len(self.offers), height)
        rows = [
            self._fight_row(path, width - 2) if at in in_view else ()
            for at, path in enumerate(self.paths)
        ]
        rows += [
            line(" ", Span(offer.name, "accent"), Span(f"  {offer.detail}", "dim"))
            for offer in self.offers
        ]
        return self.list.draw(rows, "Fights", width, height)

    def footer(self, width: int) -> list[Line]:
        resumes = ""
        if self.paths and self.list.at == 0:
            resumes = f"Enter resumes {self.paths[0].stem}."
        folder = Span(f"Saves are in {self.stack.saves.folder}", "dim")
        return [line(resumes), line(folder)]
