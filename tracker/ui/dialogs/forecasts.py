"""Looking ahead: the odds of one attack, and a simulation's form and report."""

import secrets
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, partial
from itertools import cycle

from tracker.core.commands import Param, flag
from tracker.core.errors import Refusal
from tracker.core.state import PARTY, State
from tracker.core.text import Line, Span, line
from tracker.core.values import pick, read_number
from tracker.core.views import histogram
from tracker.engine.odds import Odds, odds_of
from tracker.engine.playout import TACTICS
from tracker.engine.simulation import (
    MOST_RUNS,
    USUAL_RUNS,
    Plan,
    read_margin,
    runs_for,
)
from tracker.fight import Fight
from tracker.fight.campaign import Campaigns, Summary
from tracker.fight.forecasting import party_in, plan_for
from tracker.fight.queries import attack_command, odds_sentence
from tracker.reports.forecast import forecast_lines
from tracker.ui.long_jobs import Simulation
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.background import Later
from tracker.ui.toolkit.dialog import Keys, On, dim
from tracker.ui.toolkit.form import Form, Values
from tracker.ui.toolkit.layout import title
from tracker.ui.toolkit.picker import Choice, Picker, narrowed
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import Layer

_CHART_WIDTH = 100
_CHART_ROWS = 14
_MAIN_PARAMS = (
    Param("try", "a command to compare; several with ;"),
    Param("then", "later fights of the evening, with ;"),
    flag("rest", "a night's rest between fights"),
    Param("party", "the fight whose party walks in", label="Party of"),
    Param("tactics", "random targets, or the weakest", choices=tuple(TACTICS)),
)
_PARAMS = (
    *_MAIN_PARAMS,
    Param("runs", "how many times to play it"),
    Param("within", "stop within this many points, as in 2"),
    Param("seed", "makes the result repeatable"),
)
_FEWER = ("one fewer", "two fewer", "three fewer")


class OddsChart(Reader):
    """The odds for whoever is up against the cursor. Tab changes weapon."""

    def __init__(self, screen: FightView) -> None:
        super().__init__(screen.stack, "")
        attacker, target, attack, *_ = screen.usual_focus()
        if attack is None and attacker:
            target = screen.default_target(attacker)
        if not target:
            raise Refusal(
                "the odds are for the active combatant against the cursor: "
                "move it to a target"
            )
        self.system = screen.system
        self.scene = screen.fight.scene()
        self.scene.must_stand(attacker)
        self.scene.must_reach(target)
        self.pair = (self.scene[attacker], self.scene[target])
        weapons = self.scene[attacker].sheet.weapon_names
        self.weapons = cycle(weapons or [""])
        if len(weapons) > 1:
            self.extras = [On("tab", self._next_weapon, "weapon")]
        self._next_weapon()

    def _next_weapon(self) -> None:
        attacker, target = self.pair
        weapon = next(self.weapons)
        self.name = f"Odds: {attacker.short_name} → {target.short_name}"
        if weapon:
            self.name += f" · {weapon}"
        args = {"who": attacker.label, "target": target.label, "with": weapon}
        job = partial(odds_of, self.scene, attack_command(args))
        self.turn_to(lambda _: [dim("Working it out…")])
        self.background.start(job, lambda odds: self.turn_to(partial(self._rows, odds)))

    def refused(self) -> None:
        self.turn_to(lambda _: ())  # Tab may lead to a weapon that is not refused

    def _rows(self, odds: Odds, width: int) -> list[Line]:
        width = min(width, _CHART_WIDTH)
        return [
            line(odds_sentence(self.system, odds)),
            (),
            title(f"{self.system.damage_unit.title()} from one attack, after armor"),
            *histogram(odds.distribution, width, _CHART_ROWS, apart=0),
        ]


# The simulation


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.split(";") if part.strip()]


def _thinnings(state: State) -> dict[str, str]:
    """Commands that take foes out, with their words: `two fewer Mutant`."""
    kinds: dict[str, list[str]] = {}
    foes = (who for who in state.with_reinforcements().fighters() if who.side != PARTY)
    for who in sorted(foes, key=lambda who: who.arrival):
        if who.status == "ok":
            kinds.setdefault(who.kind, []).append(who.label)
    commands = {}
    for kind, labels in kinds.items():
        for count, fewer in enumerate(_FEWER[: len(labels)], 1):
            words = f"no {kind}" if count == len(labels) else f"{fewer} {kind}"
            commands[f"remove {','.join(labels[-count:])}"] = words
    return commands


class _Setup:
    """Starts simulations from the form's values, and finds the fights they may name."""

    def __init__(self, screen: FightView) -> None:
        self.screen = screen
        campaigns = Campaigns.around(screen.fight, screen.stack.saves.folder)
        self._finding = Later(screen.stack, lambda: campaigns.fights)

    @cached_property
    def others(self) -> list[Summary]:
        """This game's other fights, the latest changed first."""
        game = self.screen.system.name
        return [fight for fight in self._finding.result() if fight.system == game]

    def parties(self) -> list[str]:
        """The fights that have a party. The first is where the campaign stands."""
        with_party = [fight for fight in self.others if fight.party]
        left = {fight.link.identity for fight in with_party if fight.link}
        with_party.sort(key=lambda x: (x.identity in left, not (x.round or x.link)))
        return [fight.name for fight in with_party]

    def prepared(self) -> list[Summary]:
        fights = (x for x in self.others if x.stage == "prepared" and x.foes)
        return sorted(fights, key=lambda fight: fight.name)

    def start(self, values: Values) -> None:
        """Starts a simulation in place of any other, and shows its report."""
        screen = self.screen
        values = values | {"seed": values["seed"] or str(secrets.randbelow(1_000_000))}
        plan = self._plan(values)
        if screen.simulation:
            screen.simulation.cancel()
        screen.simulation = Simulation(screen.stack, plan, values)
        screen.stack.push(_Report(self, screen.simulation))

    def _plan(self, values: Values) -> Plan:
        runs = read_number(values["runs"] or str(USUAL_RUNS), 1, MOST_RUNS)
        within = read_margin(values["within"]) if values["within"] else 0.0
        if within and runs == USUAL_RUNS:
            runs = runs_for(within)
        with ExitStack() as stack:

            def opened(name: str) -> Fight:
                near = (fight.path for fight in self.others if fight.name == name)
                path = next(near, None) or self.screen.stack.saves.existing(name)
                return stack.enter_context(Fight(path, writable=False))

            plan = plan_for(
                [self.screen.fight, *map(opened, _parts(values["then"]))],
                opened(values["party"]) if values.get("party") else None,
                _parts(values["try"]),
                read_number(values["seed"]),
            )
        return plan._replace(
            runs=runs,
            tactics=pick("tactics", values["tactics"] or "random", TACTICS),
            within=within,
            rest=values["rest"] == "yes",
        )


class _SimulationForm(Form):
    def __init__(self, screen: FightView) -> None:
        self.setup = setup = _Setup(screen)
        state = screen.state
        usual = {"runs": str(USUAL_RUNS), "tactics": "random"}
        if not (state.round or party_in(state)):
            usual["party"] = next(iter(setup.parties()), "")
        main = {param.name for param in _MAIN_PARAMS}
        params = [x for x in _PARAMS if not (state.round and x.name == "party")]
        name = "Simulate the rest of the fight" if state.round else "Is it too hard?"
        super().__init__(screen.stack, name, params, usual, setup.start, short=main)

    def offered(self, param: Param) -> list[str]:
        match param.name:
            case "try":
                return list(_thinnings(self.setup.screen.state))
            case "then":
                return [fight.name for fight in self.setup.prepared()]
            case "party":
                return self.setup.parties()
        return super().offered(param)


class _Report(Reader):
    """The results so far. Its keys run it again with a variant or a fight more."""

    page_hint = ""

    def __init__(self, setup: _Setup, simulation: Simulation) -> None:
        super().__init__(setup.screen.stack, "Simulation", self._rows)
        self.setup = setup
        self.simulation = simulation
        self._shown = (-1, True)  # the runs, and whether it was still running

    def keys(self) -> Keys:
        plan = self.simulation.plan
        yield On("t", partial(self._pick, "Try", self._variants), "try")
        yield On("f", partial(self._pick, "Then", self._fights), "add a fight")
        if plan.later:
            toggle = partial(self._again, "rest", "no" if plan.rest else "yes")
            yield On("r", toggle, "no rest" if plan.rest else "rest")
        if self.simulation.running:
            yield On("x", self.simulation.cancel, "stops here")
        yield from super().keys()

    def _again(self, field: str, text: str) -> None:
        self.setup.start(self.simulation.asked | {field: text})
        self.close()

    def _with(self, field: str, more: str) -> Callable[[], None]:
        return partial(self._again, field, f"{self.simulation.asked[field]}; {more}")

    def _pick(self, name: str, search: Callable[[str], list[Choice]]) -> None:
        guide = "Choose one, or type. No save is changed."
        self.stack.push(Picker(self.stack, name, search, guide))

    def _variants(self, typed: str) -> list[Choice]:
        choices = [
            Choice(words, command, self._with("try", command))
            for command, words in _thinnings(self.simulation.plan.state).items()
        ]
        own = Choice(typed, "as a command", self._with("try", typed))
        return narrowed(choices, typed) + ([own] if typed.strip() else [])

    def _fights(self, typed: str) -> list[Choice]:
        choices = [
            Choice(fight.name, ", ".join(fight.foes), self._with("then", fight.name))
            for fight in self.setup.prepared()
            if fight.name not in self.simulation.plan.names
        ]
        return narrowed(choices, typed)

    def _rows(self, width: int) -> list[Line]:
        simulation = self.simulation
        results = simulation.results
        rows: list[Line] = []
        if simulation.running:
            sure = f", within ±{results.margin:.1%}" if results.runs else ""
            rows += [line(*simulation.progress(), sure), ()]
        if simulation.failure:
            rows.append(line(Span(simulation.failure, "bad")))
        if results.runs:
            rows += forecast_lines(simulation.plan, results, width)
        return rows

    def tick(self) -> bool:
        running = self.simulation.running  # read first, so that no last run is missed
        before, self._shown = self._shown, (self.simulation.results.runs, running)
        if self._shown != before:
            self.rewrap()
        return self._shown != before

    def closed(self) -> None:
        super().closed()
        screen = self.setup.screen
        _, seemed_to_run = self._shown
        if not seemed_to_run and screen.simulation is self.simulation:
            screen.simulation = None

    def cancel_hint(self) -> str:
        return "play on" if self.simulation.running else "close"


def simulation_form(screen: FightView) -> Layer:
    """The last simulation's report if its end is unseen, or else the form."""
    if screen.simulation:
        return _Report(_Setup(screen), screen.simulation)
    return _SimulationForm(screen)
