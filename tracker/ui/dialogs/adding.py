"""The `+` key: adds combatants from the library, a file, a paste or a short form."""

import os
import re
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tracker.core.commands import Command, Param
from tracker.core.errors import BadField
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.matching import Fit, fit, folded
from tracker.core.recruits import read_arrival
from tracker.core.resistance import with_type_apart
from tracker.core.state import FOES
from tracker.core.text import Line, Span, line
from tracker.core.values import read_number
from tracker.fight import Reply
from tracker.files.library import Item
from tracker.language.parser import read_value, spell
from tracker.ui.dialogs.command_form import CommandForm, main_fields
from tracker.ui.dialogs.files import ENCODING, file_field, typed_path, unquoted
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.dialog import Keys, On, steps
from tracker.ui.toolkit.form import Form, Values, in_form_words, label_of
from tracker.ui.toolkit.layout import box, padded, title, wrap
from tracker.ui.toolkit.picker import Choice, Picker
from tracker.ui.toolkit.stack import MOVES

_UNNAMED_WEAPON = "weapon"
_MOST_WEAPON_FIELDS = 3  # counting the name; the gear editor has the rest
_GUIDE = "Type a name (6 mutant, or for later 2 hulk round 3), a file's path, or paste."
_COUNT_FIRST = re.compile(r"(?P<copies>[0-9]+)x?(?: +|$)(?P<name>.*)")
_COUNT_LAST = re.compile(r"(?P<name>.*) x?(?P<copies>[0-9]+)")
_ROUND_LAST = re.compile(r"(?P<rest>.+) +round *(?P<arrives>[0-9]+)", re.IGNORECASE)
_NOT_IN_A_NAME = re.compile(r"[\r\n:;]")


# Imports, whose readers are kept out of start-up


def preview_paste(screen: FightView, text: str) -> None:
    from tracker.ui.dialogs.importing import Import

    Import(screen).preview_paste(text)


def preview_file(screen: FightView, path: str, encoding: str | None = None) -> None:
    from tracker.ui.dialogs.importing import Import

    Import(screen).preview_file(path, encoding)


def import_form(screen: FightView) -> Form:
    def submit(values: Values) -> None:
        preview_file(screen, str(typed_path(values["file"])), values["encoding"])

    params = (file_field("text, a spreadsheet, JSON, YAML, or TOML"), ENCODING)
    return Form(screen.stack, "Import a file", params, {}, submit)


# The form


def _weapon_params(screen: FightView) -> dict[str, Param]:
    """The main arguments of the `weapon` command, by field name: "weapon damage"."""
    spec = screen.commands.get("weapon")
    if not spec or "weapons" not in screen.system.sheet_type.model_fields:
        return {}
    main = main_fields(spec.params)
    params = [
        param
        for param in spec.params
        if param.name in main and not param.names and param.place != "flag"
    ]
    return {f"weapon {param.name}": param for param in params[:_MOST_WEAPON_FIELDS]}


def _as_field(name: str, param: Param) -> Param:
    label = "Weapon" if param.name == "name" else f"  {label_of(param)}"
    return replace(param, name=name, label=label, place="key", required=False)


class AddForm(CommandForm):
    """The form for a new combatant: the few numbers a fight needs, and a weapon."""

    def __init__(
        self, screen: FightView, name: str = "", count: str = "", arrives: str = ""
    ) -> None:
        self.weapon_params = _weapon_params(screen)
        weapon = [
            _as_field(field, param) for field, param in self.weapon_params.items()
        ]
        add = screen.commands["add"]
        side = screen.stack.last_given.get("side", FOES)
        numbers = main_fields(screen.system.fields)
        later = {"arrives": arrives} if arrives else {}
        super().__init__(
            screen,
            replace(add, params=(*add.params, *weapon)),
            {"name": name or None, "count": count or None, "side": side, **later},
            short=["name", "count", "side", *later, *numbers, *self.weapon_params],
        )

    def _read_weapon_field(self, param: Param, text: str) -> object:
        """Reads one weapon field. A refusal uses the form's name for that field."""
        field = f"weapon {param.name}"
        try:
            return read_value(param, text, self.screen.state, {})
        except BadField as refusal:
            raise BadField(field, in_form_words(refusal, [param])) from None

    def request(self) -> str | Command:
        """An `add`, or an `import` if there is a weapon, so that it is one entry."""
        given = self.arguments()
        state = self.screen.state
        add = spell(self.screen.commands["add"], given)
        typed = {
            param.name: given[field]
            for field, param in self.weapon_params.items()
            if field in given
        }
        if not typed:
            return add
        spec = self.screen.commands["weapon"]
        apart = with_type_apart(typed, spec.keys)
        weapon = {
            param.name: self._read_weapon_field(param, apart[param.name])
            for param in spec.params
            if param.name in apart
        }
        command, _ = self.screen.fight.parse(add, state)
        fields = command.args
        weapons = [{"name": _UNNAMED_WEAPON} | weapon]
        return Command("import", {"combatants": [fields | {"weapons": weapons}]})

    def confirm(self) -> None:
        super().confirm()
        self.stack.last_given["side"] = self.values["side"] or FOES

    def may_show(self, reply: Reply) -> bool:
        return True

    def has_panel(self) -> bool:
        return True

    def panel(self, size: tuple[int, int]) -> list[Line]:
        if self.outlook.reply:
            return super().panel(size)
        width, height = size
        advice = line(Span("It shows here once each field with a * is filled.", "dim"))
        return box(padded(wrap(advice, width - 4)), width, height, title("The sheet"))

    def footer(self, width: int) -> list[Line]:
        return [line(Span(self.outlook.problem, "warn")), self.guide()]


# The picker


class _Wanted(NamedTuple):
    """What the GM typed: a name, and perhaps a number of copies and a round."""

    name: str
    copies: str = ""
    arrives: str = ""

    def counted(self, name: str) -> str:
        if self.arrives:
            name = f"{name}, round {self.arrives}"
        return f"{self.copies} × {name}" if self.copies else name


def _wanted(query: str) -> _Wanted:
    """Reads `6 mutant`, `mutant 6` and `mutant x6`, and `round 3` after any."""
    query = query.strip()
    if late := _ROUND_LAST.fullmatch(query):
        return _wanted(late["rest"])._replace(arrives=late["arrives"])
    match = _COUNT_FIRST.fullmatch(query) or _COUNT_LAST.fullmatch(query)
    return _Wanted(**match.groupdict()) if match else _Wanted(query)


def _is_likely(typed: str, name: str) -> bool:
    """Whether `typed` probably means `name`.

    `mtnt` means Mutant, but the letters of `lair` only happen to be in Billboard
    Sniper.
    """
    typed = folded(typed)
    if not typed:
        return False
    name = folded(name)
    if fit(typed, name) is not Fit.SCATTERED:
        return True
    words = name.split()
    initials = "".join(word[0] for word in words)
    shortened = (word for word in (words[0], initials) if word[0] == typed[0])
    return any(fit(typed, word) is not None for word in shortened)


class AddPicker(Picker):
    """Searches the library, and offers a form, a marker or a file besides."""

    def __init__(self, screen: FightView) -> None:
        self.screen = screen
        super().__init__(screen.stack, "Add to the fight", self._search, _GUIDE)
        self.error = " ".join(screen.fight.library.problems)

    def _creature(self, item: Item, wanted: _Wanted) -> Choice:
        summary = f"{item.summary} (yours)" if item.own else item.summary
        take = partial(self._recruit, item, wanted)
        return Choice(wanted.counted(item.name), summary, take)

    def _search(self, query: str) -> list[Choice]:
        wanted = _wanted(query)
        new = f"New: {wanted.counted(wanted.name)}" if wanted.name else "Someone new"
        form = Choice(new, "fill in a short form", self._form)
        path = os.path.expanduser(unquoted(query))
        if os.path.isfile(path) or "/" in wanted.name or os.sep in wanted.name:
            take = partial(preview_file, self.screen, path)
            return [Choice(query.strip(), "import this file", take), form]
        likely: list[Choice] = []
        unlikely: list[Choice] = []
        for item in self.screen.fight.library.search(wanted.name, creatures=True):
            group = likely if _is_likely(wanted.name, item.name) else unlikely
            group.append(self._creature(item, wanted))
        marker = Choice(
            f"Marker: {query.strip()}" if wanted.name else "A marker",
            "a row that only takes a turn: a lair, a hazard, a countdown",
            self._marker_form,
        )
        return [*likely, form, marker, *unlikely]

    def _recruit(self, item: Item, wanted: _Wanted) -> None:
        fields = dict(item.fields)
        if wanted.copies:
            fields["count"] = read_number(wanted.copies, 1, MAX_COMBATANTS)
        if wanted.arrives:
            fields["arrives"] = read_arrival(wanted.arrives)
        self.screen.run(Command("import", {"combatants": [fields]}))

    def _form(self) -> None:
        self.stack.push(AddForm(self.screen, *_wanted(self.editor.text)))

    def _marker_form(self) -> None:
        args = {"name": self.editor.text.strip() or None}
        self.stack.push(CommandForm(self.screen, self.screen.commands["marker"], args))

    def keys(self) -> Keys:
        yield On("enter", self.take, "adds it")
        yield On("tab", self.closing(self._form), "the form, with this name")
        yield from steps(MOVES, self.move, "moves")

    def paste(self, text: str) -> None:
        is_path = os.path.isfile(unquoted(text))  # a Windows path has a colon
        if _NOT_IN_A_NAME.search(text.strip()) and not is_path:
            preview_paste(self.screen, text)
            self.close()
        else:
            super().paste(text)
