"""The `c` key: starts or ends an effect or condition on the cursor or the marked.

The GM types a name and its figures, such as `prone 2`, `bless +2 10` or `acid hurt=1d4
3`.
"""

import re
from dataclasses import dataclass, field
from functools import partial

from tracker.core.concentration import CONCENTRATION
from tracker.core.effects import describe, effect_params, presets_of
from tracker.core.errors import Refusal
from tracker.core.scene import Preset
from tracker.core.text import Line, plural
from tracker.language.parser import as_typed, spell
from tracker.language.words import Word, quote, split
from tracker.ui.dialogs.command_form import CommandForm
from tracker.ui.prompts.base import targets_label
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.dialog import Keys, On, steps
from tracker.ui.toolkit.layout import unfocused
from tracker.ui.toolkit.picker import Choice, Picker
from tracker.ui.toolkit.stack import MOVES
from tracker.ui.widgets.arrangement import plan
from tracker.ui.widgets.roster_row import row_count

_SIGNED = re.compile(r"[-+](?:[0-9]+|[0-9]*d[0-9]+(?:[-+][0-9]+)?)", re.IGNORECASE)
_DICE = re.compile(r"[0-9]*d[0-9]+(?:[-+][0-9]+)?", re.IGNORECASE)
# Matches "for 2 rounds" or "2r" among the closing figures. Both mean 2.
_ROUNDS_IN_WORDS = re.compile(
    r"(?: for)? ([0-9]+|[0-9]*d[0-9+-]+) ?(?:r|rds?|rnds?|rounds?)"
    r"(?=(?: [-+][0-9d]+| \w+=\S*| hidden| skip| conc\w*)* *$)",
    re.IGNORECASE,
)
_FLAGS = ("hidden", "skip")

# The fields that the form shows at first, besides the game's main numbers.
_WHO_AND_HOW_LONG = ("targets", "name", "rounds", "concentration")
_EACH_TURN = ("hurt", "mend", "skip", "save", "dc")
_CONCENTRATION = ("conc", CONCENTRATION.name)
_A_LABEL = "a label: it changes no number"
_GUIDE = "prone 2 lasts two rounds; bless +2 10 adds 2 for ten; other text is a label."
_LEAST_ROOM_TO_TYPE = 20


# What the GM types


@dataclass
class TypedEffect:
    name: str = ""
    bonus: str = ""  # a number or dice, with its sign
    rounds: str = ""
    concentrates: bool = False  # the active combatant keeps the effect going
    keys: dict[str, str] = field(default_factory=dict)


def _is_amount(word: Word) -> bool:
    return word.value.isdecimal() or bool(_DICE.fullmatch(word.value))


def _is_figure(word: Word) -> bool:
    return bool(word.key or _is_amount(word) or _SIGNED.fullmatch(word.value))


def read_effect(text: str) -> TypedEffect:
    """Reads text such as `bless +2 10` from its end, so a name may hold any words."""
    words = list(split(_ROUNDS_IN_WORDS.sub(r" \1", text)))
    typed = TypedEffect()
    while len(words) > 1:
        word = words[-1]
        if word.key:
            typed.keys[word.key.casefold()] = word.value
        elif _is_amount(word) and not typed.rounds:
            typed.rounds = word.value
        elif _SIGNED.fullmatch(word.value) and not typed.bonus:
            typed.bonus = word.value
        elif word.value.casefold() in _FLAGS and _is_figure(words[-2]):
            typed.keys[word.value.casefold()] = "yes"
        elif word.value.casefold() in _CONCENTRATION:
            typed.concentrates = True
        else:
            break
        words.pop()
    typed.name = " ".join(word.raw if word.key else word.value for word in words)
    return typed


# The picker


def _dice_choice(typed: TypedEffect) -> Choice:
    """A choice that refuses bare dice, which could mean either rounds or damage."""
    advice = f"type the rounds as a number, or hurt={typed.rounds} for damage"

    def refuse() -> None:
        raise Refusal(advice)

    return Choice(typed.name, advice, refuse)


class EffectPicker(Picker):
    """A list of effects in the log's place. Its cursor shows what Enter will do."""

    def __init__(self, screen: FightView) -> None:
        self.screen = screen
        self.targets = screen.selection()
        bearers = [screen.state.anyone(label) for label in self.targets]
        self.label = targets_label(screen.state, "condition", self.targets)
        self.on_markers = any(who.marker for who in bearers)
        self.presets = {} if self.on_markers else presets_of(screen.fight.scene())
        super().__init__(screen.stack, "Effects and conditions", self._search, _GUIDE)

    def fight_changed(self) -> None:
        chosen = self.choices[self.list.at].name if self.choices else ""
        self.edited()
        names = [choice.name for choice in self.choices]
        self.list.at = names.index(chosen) if chosen in names else 0

    # The choices

    def _known(self) -> dict[str, Preset]:
        """The presets, what is in play already, and the game's usual labels."""
        known = dict(self.presets)
        for who in self.screen.everyone.in_order():
            for held in who.conditions:
                numbers = {} if self.on_markers else dict(held.numbers)
                known.setdefault(held.name.casefold(), numbers)
        for name in self.screen.system.usual_conditions:
            known.setdefault(name.casefold(), {})
        return known

    def _endings(self, start: str) -> list[Choice]:
        present = self.screen.everyone.combatants
        bearers = [present[label] for label in self.targets if label in present]
        names = {held.name: None for who in bearers for held in who.conditions}
        return [
            Choice(f"-{name}", "ends it", partial(self._run, "clear", name, {}))
            for name in names
            if name.casefold().startswith(start.casefold())
        ]

    def _given(self, typed: TypedEffect) -> dict[str, str]:
        given = dict(typed.keys)
        if typed.bonus and self.screen.system.effect_keys:
            given[self.screen.system.effect_keys[0].name] = typed.bonus
        if typed.concentrates:
            given[CONCENTRATION.name] = self.screen.state.active or self.targets[0]
        if typed.rounds:
            given["rounds"] = typed.rounds
        return given

    def _choice(self, name: str, usual: Preset, typed: TypedEffect) -> Choice:
        if typed.bonus and not self.screen.system.effect_keys:
            name = f"{name} {typed.bonus}"
        given = {key: as_typed(value) for key, value in usual.items()}
        given |= self._given(typed)
        numbered = {param.name for param in effect_params(self.screen.system)}
        lasting = {param.name for param in self.screen.commands["condition"].params}
        verb = "effect" if given.keys() - lasting else "condition"
        numbers = {key: _shown(given[key]) for key in given if key in numbered}
        does = [describe(numbers, self.screen.system) or _A_LABEL]
        if given.get("rounds", "").isdecimal():
            does.append(plural(int(given["rounds"][:9]), "round"))
        if given.get("hidden") == "yes":
            does.append("hidden")
        return Choice(name, ", ".join(does), partial(self._run, verb, name, given))

    def _search(self, text: str) -> list[Choice]:
        text = text.strip()
        if text.startswith("-"):
            return self._endings(text[1:].strip())
        typed = read_effect(text)
        if typed.rounds and not typed.rounds.isdecimal():
            return [_dice_choice(typed)]
        known = self._known()
        exact = typed.name.casefold()
        begun = [
            self._choice(name, numbers, typed)
            for name, numbers in sorted(known.items())
            if name.startswith(exact) and name != exact
        ]
        if not text:
            own = Choice("Your own…", "a form with every number", self._form)
            return [*self._endings(""), *begun, own]
        if typed.bonus or typed.keys:
            # A name with numbers is meant as typed, so it comes before its completions.
            usual = self.presets.get(exact, {})
            return [self._choice(typed.name, usual, typed), *begun]
        as_it_stands = self._choice(typed.name, known.get(exact, {}), typed)
        return [as_it_stands, *begun] if exact in known else [*begun, as_it_stands]

    # Carrying one out

    def _run(self, verb: str, name: str, given: dict[str, str]) -> None:
        args = {"targets": self.targets, "name": name}
        command = spell(self.screen.commands[verb], args, self.screen.state)
        keys = (f"{key}={quote(text)}" for key, text in given.items())
        self.screen.run(" ".join([command, *keys]))
        self.screen.roster.marks.clear()

    def _form(self) -> None:
        spec = self.screen.commands["effect"]
        numbers = [param.name for param in self.screen.system.effect_keys[:4]]
        short = [*_WHO_AND_HOW_LONG, *_EACH_TURN, *numbers]
        form = CommandForm(self.screen, spec, {"targets": self.targets}, short=short)
        self.stack.push(form)

    def _complete(self) -> None:
        """Puts the chosen name in the field, so that rounds can be typed after it."""
        choice = self.list.chosen(self.choices)
        if choice and choice.take == self._form:
            self.take()
        elif choice and not any(map(str.isdecimal, self.editor.text)):
            self.editor.set(f"{choice.name} ")
            self.edited()

    def keys(self) -> Keys:
        yield On("enter", self.take, "applies")
        yield from steps(MOVES, self.move, "moves")
        yield On("tab", self._complete, "completes")
        yield On("-", None, "ends one")

    # Drawing

    def floating_height(self, width: int, most: int) -> int:
        return 0  # the list takes the log's place, so that the targets stay in view

    def body(self, width: int, height: int) -> list[Line]:
        top = plan(width, height, row_count(self.screen.state)).top
        choices = self.rows(width, height - top)
        listed = self.list.draw(choices, self.name, width, height - top)
        return [*unfocused(self.screen.draw_top(width, height, top)), *listed]

    def footer(self, width: int) -> list[Line]:
        guide, _ = super().footer(width)
        return [guide, self.field_row(self.label, width, room=_LEAST_ROOM_TO_TYPE)]


def _shown(text: str) -> int | bool | str:
    """Converts typed text for `describe`. Checking it is left to the command."""
    if text in ("yes", "no"):
        return text == "yes"
    text = text.removeprefix("+")
    unsigned = text.removeprefix("-")
    return int(text) if unsigned.isdecimal() and len(text) < 10 else text
