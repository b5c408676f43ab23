"""The start screen: resume, open, make or try a fight."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tracker.core.commands import Param
from tracker.core.errors import Damaged, Refusal, listing
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line
from tracker.engine.systems import load_system, start_names, system_names
from tracker.fight import Fight
from tracker.fight.campaign import Campaigns, Summary
from tracker.fight.saves import example_campaign, finished_example
from tracker.ui import actions
from tracker.ui.dialogs.record import CampaignRecord
from tracker.ui.screens.base import FightOpener, Screen
from tracker.ui.screens.replay import ReplayScreen
from tracker.ui.toolkit.background import Background
from tracker.ui.toolkit.form import Form, Values
from tracker.ui.toolkit.layout import fit, padded, spread, widest, wrap_all
from tracker.ui.toolkit.picker import Choice, Picker, RowList, narrowed
from tracker.ui.toolkit.stack import Handlers, Hints, LayerStack, cursor_handlers

# The list of saves, arranged by campaign


_WIDTH_FOR_THE_YEAR = 100
_GAME_WIDTH = 12
_PROGRESS_WIDTH = 14


class SaveRow(NamedTuple):
    """A fight or, with `heads`, the heading of the campaign that ends at `path`."""

    path: Path
    heads: str = ""
    in_campaign: bool = False
    has_party: bool = False  # the campaign's party is here now
    behind: bool = False
    note: str = ""


def _campaign_rows(campaigns: Campaigns, fights: list[Summary]) -> Iterator[SaveRow]:
    first = fights[0]
    if not fights[1:]:
        yield SaveRow(first.path, note=campaigns.gap(first))
        return
    heading = f"The campaign from {first.name}"
    yield SaveRow(campaigns.line(first)[-1].path, heading, note=f"{len(fights)} fights")
    for above, fight in zip([None, *fights], fights, strict=False):
        earlier = campaigns.earlier(fight)
        forks = earlier and above and earlier.path != above.path
        yield SaveRow(
            fight.path,
            in_campaign=True,
            has_party=not campaigns.later(fight),
            behind=campaigns.is_behind(fight),
            note=f"after {earlier.name}" if earlier and forks else campaigns.gap(fight),
        )


def by_campaign(campaigns: Campaigns, recent: Sequence[Path]) -> list[SaveRow]:
    """Each campaign's fights in order, where the most recent of them would be."""
    rows: list[SaveRow] = []
    listed: set[Path] = set()
    for fight in map(campaigns.summary, recent):
        if fight.path not in listed:
            first = campaigns.leading_to(fight)[0]
            fights = [x for x in campaigns.onward(first) if x.path not in listed]
            fights += [] if fight.path in {x.path for x in fights} else [fight]
            listed.update(each.path for each in fights)
            rows += _campaign_rows(campaigns, fights)
    return rows


def _who_is_there(row: SaveRow, fight: Summary) -> Span:
    if row.note:
        return Span(row.note, "warn")
    if fight.party and (row.has_party or not row.in_campaign):
        return Span(fight.cast, "party")
    foes = listing(fight.foes, 3)
    return Span(f"against {foes}" if foes else "no party", "dim")


def drawn(row: SaveRow, fight: Summary, names: int, width: int) -> Line:
    """One row of the list. `names` is the width of the longest name."""
    game = fight.system
    with suppress(Refusal):  # a remembered summary may outlive its add-on
        game = game and load_system(game).title
    if row.heads:
        return line(" ", Span(row.heads, "title"), Span(f"  {game}, {row.note}", "dim"))
    mark = Span(" ▶ " if row.has_party else " │ ", "party" if row.has_party else "dim")
    name = line(mark if row.in_campaign else " ", Span(fight.name, "strong"))
    about = line(Span(f" {fight.problem}", "bad"))
    if not fight.problem:
        kind = Span("behind", "warn strong") if row.behind else Span(game, "dim")
        ink = {"running": "accent", "over": "dim"}.get(fight.stage or "", "")
        about = line(
            " ",
            *fit(line(kind if row.behind or not row.in_campaign else ""), _GAME_WIDTH),
            Span(f" {fight.progress:{_PROGRESS_WIDTH}} ", ink),
            _who_is_there(row, fight),
        )
    when = fight.when if width >= _WIDTH_FOR_THE_YEAR else fight.when[5:10]
    left = (*fit(name, min(width // 3 + 2, names + 3)), *about)
    return spread(left, line(Span(f" {when} ", "dim")), width)


# The screen


_MOST_SAVES_READ_AT_ONCE = 24  # more are arranged by campaign after the first frame
_LEAST_LIST_HEIGHT = 8
_WELCOME = (
    (),
    line(Span("A combat tracker for game masters.", "strong")),
    line(
        "It keeps the turn order, rolls the dice and does the sums. Any mistake can be "
        "put right later, and a party keeps its wounds and loot from fight to fight."
    ),
    (),
)
_RECOVERED = Param(
    "name", "for the recovered copy; the original is kept", required=True
)
_NAME = Param("name", "what to call the fight", required=True)
_FIGHT = Param("fight", "a name, or a path ending in .msgpack", required=True)


def _games() -> Iterator[RuleSystem[Any]]:
    """The games that load. A broken add-on says why when a fight of it is made."""
    for name in system_names():
        with suppress(Refusal):
            yield load_system(name)


class StartScreen(Screen):
    """Lists the saved fights by campaign. With none yet, it welcomes a new user."""

    table = actions.START
    help_title = "The start screen"

    def __init__(self, stack: LayerStack, play: FightOpener) -> None:
        super().__init__(stack)
        self.play = play
        self.paths = stack.saves.recent()
        self.list = RowList()
        self.rows = [SaveRow(path) for path in self.paths]
        self._name_width = widest(path.stem for path in self.paths)
        self._summary = Campaigns().summary
        self.offers = [*self._own_fights(), Choice("Examples", "", self._ask_for_demo)]
        if not self.paths:
            self.offers = [*self._examples(), *self._starts(), *self._own_fights()[:1]]
        self._background = Background(stack)
        self._is_arranged = False
        if len(self.paths) <= _MOST_SAVES_READ_AT_ONCE:
            self._arrange(self._by_campaign())

    def _by_campaign(self) -> list[SaveRow]:
        return by_campaign(Campaigns(self.stack.saves.folder), self.paths)

    def _arrange(self, rows: list[SaveRow]) -> None:
        """Shows `rows`, and keeps the cursor on the same fight or offer."""
        if self.list.at < len(self.rows):
            path = self._summary(self.rows[self.list.at].path).path
            places = {row.path: at for at, row in enumerate(rows) if not row.heads}
            self.list.at = places[path]
        else:
            self.list.at += len(rows) - len(self.rows)
        self.rows = rows
        self._is_arranged = True

    def tick(self) -> bool:
        # Begun at a tick, since Textual has no workers before the terminal is up.
        if not self._is_arranged and not self._background.is_busy:
            self._background.start(self._by_campaign, self._arrange)
        return self._background.tick()

    def _own_fights(self) -> list[Choice]:
        return [
            Choice("Make a new fight", "", self._ask_for_new),
            Choice("Prepare an encounter", "", self._ask_to_prepare),
        ]

    def _examples(self) -> list[Choice]:
        fights = [
            Choice(f"Try {game.title}", game.about, partial(self._demo, game))
            for game in _games()
        ]
        about = "Two Umerica fights played; the third is yours"
        return [*fights, Choice("Try a campaign", about, self._demo_campaign)]

    def _starts(self) -> list[Choice]:
        return [
            Choice(f"Start {start.title}", start.about, partial(self._ask_for_new, key))
            for game in _games()
            for key, start in game.starts.items()
        ]

    def handlers(self) -> Handlers:
        return {
            **cursor_handlers(self.move),
            "choose": self._choose,
            "replay": lambda: self._replay(self._chosen("replay it")),
            "new": self._ask_for_new,
            "prepare": self._ask_to_prepare,
            "campaign": self._show_campaign,
            "catch_up": self._catch_up,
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
        self.list.move(rows, len(self.rows) + len(self.offers))

    def click(self, token: str) -> None:
        if self.list.click(token):
            self._choose()

    @property
    def _row(self) -> SaveRow | None:
        return self.rows[self.list.at] if self.list.at < len(self.rows) else None

    def _chosen(self, purpose: str) -> Path:
        if not self._row:
            raise Refusal(f"put the cursor on a fight to {purpose}")
        return self._row.path

    def _ask(
        self,
        name: str,
        params: Sequence[Param],
        submit: Callable[[Values], None],
        **values: str,
    ) -> Form:
        return self.stack.push(Form(self.stack, name, params, values, submit))

    # Opening

    def _play(self, path: Path, then: str = "") -> None:
        """Opens a fight, and there does the action that `then` names."""
        try:
            screen = self.play(self.stack, Fight(path))
        except Damaged:
            self._offer_recovery(path)
            return
        self.stack.switch(screen)
        if then:
            screen.act(then)

    def _offer_recovery(self, damaged: Path) -> None:
        saves = self.stack.saves

        def submit(values: Values) -> None:
            self._play(saves.recover(damaged, values["name"]))

        given = {"name": saves.unused_name(f"{damaged.stem[:60]}-recovered")}
        form = Form(self.stack, "Recover what is whole", (_RECOVERED,), given, submit)
        form.error = (
            f"{damaged.name} is damaged. What comes before the damage can be copied."
        )
        self.stack.push(form)

    def _demo(self, game: RuleSystem[Any]) -> None:
        self._play(self.stack.saves.demo(game))

    def _demo_campaign(self) -> None:
        self._play(example_campaign(self.stack.saves), then="campaign")

    def _choose(self) -> None:
        if not self._row:
            self.offers[self.list.at - len(self.rows)].take()
        elif self._row.heads:
            self._show_campaign()
        else:
            self._play(self._row.path)

    def _show_campaign(self) -> None:
        self.stack.push(CampaignRecord(self.stack, self._chosen("see its campaign")))

    def _catch_up(self) -> None:
        self._play(self._chosen("catch its campaign up"), then="catch_up")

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

    def _replay(self, path: Path) -> None:
        self.stack.push(ReplayScreen(self.stack, path, play=self.play))

    def _replay_example(self, game: RuleSystem[Any]) -> None:
        self._replay(finished_example(game))

    def _ask_for_demo(self) -> None:
        about = "The example fight, played to its end"
        replays = [
            Choice(f"Replay {game.title}", about, partial(self._replay_example, game))
            for game in _games()
        ]
        search = partial(narrowed, [*self._examples(), *replays])
        self.stack.push(Picker(self.stack, "Examples", search))

    def _game_param(self) -> Param:
        help = "whose rules to play by"
        games = (*start_names(),)
        return Param("system", help, required=True, choices=games, label="Game")

    def _create(self, values: Values) -> None:
        saves = self.stack.saves
        if values.get("party_from"):
            earlier = str(saves.existing(values["party_from"]))
            path, report = saves.create(values["name"], None, [earlier])
            self.stack.notice = " ".join(report)
        else:
            path, _ = saves.create(values["name"], values["system"])
        self._play(path)

    def _ask_for_new(self, game: str = "") -> None:
        names = tuple(path.stem for path in self.paths)
        earlier = Param(
            "party_from", "an earlier fight to carry on from", choices=names
        )
        params = (_NAME, self._game_param(), earlier)
        self._ask("A new fight", params, self._create, system=game or system_names()[0])

    def _ask_to_prepare(self) -> None:
        def submit(values: Values) -> None:
            self._create(values)
            self.stack.notice = (
                "Add the foes. Later, F in the party's fight leads here."
            )

        near = self._row.path if self._row else next(iter(self.paths), None)
        game = (near and self._summary(near).system) or system_names()[0]
        self._ask("An encounter", (_NAME, self._game_param()), submit, system=game)

    def _ask_for_path(self) -> None:
        def submit(values: Values) -> None:
            self._play(self.stack.saves.existing(values["fight"]))

        self._ask("Open a fight", (_FIGHT,), submit)

    # Drawing

    def header(self, width: int) -> Line:
        promise = Span(" · every fight is saved as you play", "dim")
        return line(" ", Span("tracker", "title"), promise)

    def body(self, width: int, height: int) -> list[Line]:
        welcome = [] if self.paths else padded(wrap_all(_WELCOME, width - 2))
        welcome = welcome[: max(0, height - _LEAST_LIST_HEIGHT)]
        height -= len(welcome)
        # Only the fights in view are opened.
        in_view = self.list.in_view(len(self.rows) + len(self.offers), height)
        rows = [
            drawn(row, self._summary(row.path), self._name_width, width - 2)
            if at in in_view
            else ()
            for at, row in enumerate(self.rows)
        ]
        names = widest(offer.name for offer in self.offers if offer.detail)
        for offer in self.offers:
            name = line(Span(offer.name, "accent"))
            name = fit(name, names) if offer.detail else name
            rows.append(line(" ", *name, Span(f"  {offer.detail}", "dim")))
        title = "Fights" if self.paths else "Where to begin"
        return [*welcome, *self.list.draw(rows, title, width, height)]

    def _advice(self) -> Line:
        row = self._row
        if not self.paths and self.list.at == 0:
            return line("Press ", Span("Enter", "key"), " to try an example fight.")
        if not row:
            return ()
        if row.heads:
            return line("Enter shows the campaign. ▶ marks where the party is.")
        return line(f"Enter resumes {row.path.stem}.")

    def footer(self, width: int) -> list[Line]:
        advice = self._advice()
        if self._row and self._row.behind:
            key = self.key_of("catch_up")
            advice += line(Span(f" It is behind: {key} catches up.", "warn"))
        return [advice, line(Span(f"Saves are in {self.stack.saves.folder}", "dim"))]

    def hints(self) -> Hints:
        left_out = ("theme",) if self.paths else ("replay", "campaign", "find")
        return [hint for hint in super().hints() if hint[1] not in left_out]
