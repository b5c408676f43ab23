"""The form for someone new: the few numbers that a fight needs, and a weapon."""

from dataclasses import replace

from tracker.core.commands import Command, Param
from tracker.core.errors import BadField
from tracker.core.resistance import with_type_apart
from tracker.core.state import FOES
from tracker.core.text import Line, Span, line
from tracker.fight import Reply
from tracker.language.parser import read_value, spell
from tracker.ui.dialogs.command_form import CommandForm, main_fields
from tracker.ui.dialogs.labels import in_form_words, label_of
from tracker.ui.layout import box, padded, title, wrap
from tracker.ui.screens.fight_view import FightView

_UNNAMED_WEAPON = "weapon"
_MOST_WEAPON_FIELDS = 3  # its name included; the gear editor has the rest


def _weapon_params(screen: FightView) -> dict[str, Param]:
    """The main arguments of `weapon`, by the name of their field in this form."""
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
    def __init__(self, screen: FightView, name: str = "", count: str = "") -> None:
        self.weapon_params = _weapon_params(screen)
        weapon = [
            _as_field(field, param) for field, param in self.weapon_params.items()
        ]
        add = screen.commands["add"]
        side = screen.stack.last_given.get("side", FOES)
        numbers = main_fields(screen.system.fields)
        super().__init__(
            screen,
            replace(add, params=(*add.params, *weapon)),
            {"name": name or None, "count": count or None, "side": side},
            short=["name", "count", "side", *numbers, *self.weapon_params],
        )

    def _read_weapon_field(self, param: Param, text: str) -> object:
        """A refusal names the field as the form does, and leads the cursor to it."""
        field = f"weapon {param.name}"
        try:
            return read_value(param, text, self.screen.state, {})
        except BadField as refusal:
            raise BadField(field, in_form_words(refusal, [param])) from None

    def request(self) -> str | Command:
        """With a weapon it is an import, so that both are one entry and one undo."""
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
        fields = self.screen.fight.parse(add, state).command.args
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
