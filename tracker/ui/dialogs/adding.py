"""`+`: someone from the library, a file, a paste or a form."""

import os
import re
from functools import partial
from typing import TYPE_CHECKING

from tracker.core.commands import Command
from tracker.core.errors import MAX_COMBATANTS
from tracker.core.values import read_number
from tracker.files.reading import read_text
from tracker.ui.dialogs.command_forms import CommandForm
from tracker.ui.dialogs.importing import preview_import
from tracker.ui.dialogs.picker import Choice, Picker
from tracker.ui.layer import Hints
from tracker.ui.screens.fight_view import FightView

if TYPE_CHECKING:
    from tracker.files.library import Item

_GUIDE = (
    "Type a name, with a number for several (6 mutant), or a file's path. Or paste."
)


def _counted(query: str) -> tuple[str, str]:
    """The count and the name in `6 mutant`, `mutant 6` or `mutant x6`."""
    if match := re.fullmatch(r"([0-9]+)x?(?: +|$)(.*)", query.strip()):
        return match[1], match[2]
    match = re.fullmatch(r"(.*) x?([0-9]+)", query.strip())
    return (match[2], match[1]) if match else ("", query.strip())


class AddPicker(Picker):
    def __init__(self, screen: FightView) -> None:
        self.screen = screen
        super().__init__(screen.stack, "Add to the fight", self._search, _GUIDE)
        self.error = " ".join(screen.fight.library.problems)

    def _search(self, query: str) -> list[Choice]:
        count, name = _counted(query)
        times = f"{count} × " if count else ""
        found = [
            Choice(
                times + item.name,
                item.summary + (" (yours)" if item.own else ""),
                partial(self._recruit, item, count),
            )
            for item in self.screen.fight.library.search(name, creatures=True)
        ]
        form = Choice(
            f"New: {times}{name}" if name else "Someone new",
            "fill in a short form",
            self._form,
        )
        path = os.path.expanduser(query.strip())
        if os.path.isfile(path) or "/" in name:
            return [
                Choice(
                    query.strip(),
                    "import this file",
                    lambda: preview_import(self.screen, path, read_text(path)),
                ),
                form,
            ]
        return [*found, form] if name else [form, *found]

    def _recruit(self, item: "Item", count: str) -> None:
        copies = {"count": read_number(count, 1, MAX_COMBATANTS)} if count else {}
        self.screen.run(Command("import", {"combatants": [item.fields | copies]}))

    def _form(self) -> None:
        count, name = _counted(self.editor.text)
        args = {"name": name or None, "count": count or None, "side": "foes"}
        self.stack.push(
            CommandForm(self.screen, self.screen.fight.commands["add"], args)
        )

    def key(self, key: str) -> None:
        if key == "tab":
            self._form()
            self.close()
        else:
            super().key(key)

    def paste(self, text: str) -> None:
        if "\n" in text.strip() or "\r" in text.strip() or ":" in text or ";" in text:
            preview_import(self.screen, "paste", text)
            self.close()
        else:
            super().paste(text)

    def hints(self) -> Hints:
        return [
            ("enter", "adds it"),
            ("tab", "the form, with this name"),
            ("down", "moves"),
            ("escape", "cancel"),
        ]
