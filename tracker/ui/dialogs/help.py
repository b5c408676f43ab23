"""Help for whatever has the focus."""

from tracker.core.text import Line, Span, line
from tracker.fight import Fight
from tracker.ui.actions import key_name
from tracker.ui.dialogs.reader import Reader
from tracker.ui.layer import Layer
from tracker.ui.layout import beside, fit, title

PROMPTS = (
    "Choosing a target: type a label, or only its number, or move to it. Enter alone takes the last target. "
    "Tab changes weapon, + and - shift the die, [ and ] change the modifier, and ! lets you type every roll.",
    "Rolling: type what the dice show, or =17 for a shouted total. Enter rolls for you, and r rolls all the rest. "
    "← goes back one roll, even an automatic one. Esc pauses and loses nothing.",
    "Marks in the list: ▶ is up, ✓ has acted, ● is marked, + is a folded group, in which ! means hurt.",
)


def fight_reference(fight: Fight) -> list[Line]:
    rows = [(), title("At a prompt"), *map(line, PROMPTS)]
    rows += [
        (),
        title(f"{fight.system.title} in brief"),
        *map(line, fight.system.reference),
    ]
    rows += [(), title("Commands for the : line, where help VERB says more")]
    return rows + [
        line(Span(f"{verb:10}", "key"), spec.help)
        for verb, spec in sorted(fight.commands.items())
    ]


def help_for(layer: Layer) -> Reader:
    def rows(width: int) -> list[Line]:
        keys = [
            line(Span(f"{' '.join(map(key_name, action.keys)):9} ", "key"), action.help)
            for action in layer.actions
            if action.keys
        ]
        if width >= 140:
            half = (len(keys) + 1) // 2
            keys = beside(
                [fit(row, width // 2) for row in keys[:half]], [*keys[half:], ()][:half]
            )
        return [*keys, *layer.reference()]

    reader = Reader(layer.stack, f"Help: {layer.help_title.lower()}", rows)
    if reference := layer.reference():

        def to_rules() -> None:
            reader.rows, reader.top = (
                (lambda width: reference[1:]) if reader.rows is rows else rows,
                0,
            )
            reader.rewrap()

        reader.extras["tab"] = ("keys, or prompts and rules", to_rules)
    return reader
