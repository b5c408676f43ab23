"""The keys of the GM's screen. Each row names an action, its keys and its handler.

To add a key, add one row under its topic. A handler is a function of the screen, and
`opens` makes one from a function that builds a dialog:

    Key("find", "/", "Find by label or name", opens(FindPrompt)),

The hints, the help, the palette and `docs/keys.md` all come from these rows. A new
key gives way to an add-on game that uses it: see `reserved_keys`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tracker.core.errors import Refusal
from tracker.core.system import RuleSystem
from tracker.files.settings import remember
from tracker.ui import actions
from tracker.ui.actions import Key, command_actions, opens, yielding_to
from tracker.ui.dialogs.adding import AddPicker, import_form
from tracker.ui.dialogs.campaign import CatchingUp, NextFight
from tracker.ui.dialogs.effects import EffectPicker
from tracker.ui.dialogs.files import (
    allow_form,
    copy_form,
    share_form,
    tables_form,
)
from tracker.ui.dialogs.gear import GearEditor, WholeSheet
from tracker.ui.dialogs.log import LogBrowser
from tracker.ui.dialogs.palette import (
    Palette,
    delay_form,
    edit_form,
    has_several_open,
    keep_form,
    open_commands,
    rolling_form,
)
from tracker.ui.prompts.burn import BurnPrompt
from tracker.ui.prompts.command import CommandPrompt, FindPrompt
from tracker.ui.screens.base import switch_ascii
from tracker.ui.screens.fight_footer import hidden_attackers
from tracker.ui.screens.fight_view import FightView
from tracker.ui.screens.play_keys import (
    DOWN_AND_UP,
    MARK,
    PAGES_AND_ENDS,
    SAY,
    aim,
    asks_for,
    runs,
)
from tracker.ui.toolkit.bindings import Action
from tracker.ui.toolkit.stack import Layer

# Handlers


def _attack(screen: FightView) -> None:
    aim(screen, screen.ready()[:1] or [screen.state.active or screen.need_someone()])


def _attack_from_cursor(screen: FightView) -> None:
    screen.need_someone()
    aim(screen, list(screen.roster.under_cursor(screen.state)))


def _attack_as_group(screen: FightView) -> None:
    if screen.state.active:
        group = screen.ready()
    else:
        group = list(screen.roster.block_of(screen.state, screen.need_someone()))
    if not group:
        passes = screen.key_of("next")
        raise Refusal(f"this group has no actions left: {passes} passes the turn")
    marked = [label for label in group if label in screen.roster.marks]
    aim(screen, marked or group, every_action=True)


def _next(screen: FightView) -> None:
    screen.run("next" if screen.state.round else "start")


def _next_group(screen: FightView) -> None:
    screen.run("next group" if screen.state.round else "start")


def _resume_or_show_sheet(screen: FightView) -> None:
    if has_several_open(screen):
        screen.stack.push(open_commands(screen))
    elif screen.session.paused:
        screen.take(screen.session.resume)
    elif screen.roster.subject:
        screen.stack.push(WholeSheet(screen))


def _hide_or_reveal(screen: FightView) -> None:
    targets = hidden_attackers(screen) or screen.selection()
    hidden = all(screen.state.anyone(label).hidden for label in targets)
    screen.run_verb("reveal" if hidden else "hide", targets=targets)


def _remove(screen: FightView) -> None:
    screen.run_verb("remove", targets=screen.selection())
    screen.tell(f"Removed. {screen.key_of('undo')} brings them back.")


def _move_earlier(screen: FightView) -> None:
    moving, neighbours = _moving_past(screen, -1)
    screen.run_verb("move", targets=moving, where="before", other=neighbours[0])


def _move_later(screen: FightView) -> None:
    moving, neighbours = _moving_past(screen, 1)
    screen.run_verb("move", targets=moving, where="after", other=neighbours[-1])


def _moving_past(screen: FightView, step: int) -> tuple[list[str], tuple[str, ...]]:
    """The combatants under the cursor, and the group that is one step from theirs."""
    screen.need_someone()
    roster, state = screen.roster, screen.state
    moving = list(roster.under_cursor(state))
    blocks = roster.blocks(state)
    at = blocks.index(roster.block_of(state, moving[0])) + step
    if not 0 <= at < len(blocks):
        raise Refusal("that is the end of the order")
    return moving, blocks[at]


def _previous_member(screen: FightView) -> None:
    screen.roster.move_within(screen.state, -1)


def _next_member(screen: FightView) -> None:
    screen.roster.move_within(screen.state, 1)


def _fold(screen: FightView) -> None:
    if not screen.roster.toggle_fold(screen.state):
        raise Refusal("only a group folds: put the cursor on one")


def _switch_and_save_ascii(screen: FightView) -> None:
    switch_ascii(screen)
    remember("ascii", screen.stack.ascii_only)


# Whole features, each imported at its first use so that the first frame need not wait


def _open_table(screen: FightView) -> None:
    from tracker.ui.dialogs.table import TableDialog

    screen.stack.push(TableDialog(screen)).begin()


def _simulation(screen: FightView) -> Layer:
    from tracker.ui.dialogs.forecasts import simulation_form

    return simulation_form(screen)


def _odds(screen: FightView) -> Layer:
    from tracker.ui.dialogs.forecasts import OddsChart

    return OddsChart(screen)


def _summary(screen: FightView) -> Layer:
    from tracker.ui.dialogs.export import summary

    return summary(screen)


def _export(screen: FightView) -> Layer:
    from tracker.ui.dialogs.export import export_form

    return export_form(screen)


def _post(screen: FightView) -> Layer:
    from tracker.ui.dialogs.post import PostPreview

    return PostPreview(screen)


def _campaign_record(screen: FightView) -> Layer:
    from tracker.ui.dialogs.record import CampaignRecord

    return CampaignRecord(screen.stack, screen.fight.path)


def _back_to_start(screen: FightView) -> None:
    from tracker.ui.screens.start import StartScreen

    screen.stack.switch(StartScreen(screen.stack, play=type(screen)))


# The keys, in the order of the help. `{points}` is what the game lets one spend on a
# roll, such as Luck.


def _under(topic: str, *keys: Key[FightView]) -> tuple[Key[FightView], ...]:
    return tuple(replace(key, topic=topic) for key in keys)


_NOW_AND_THEN = "Now and then"

_ATTACKS = _under(
    actions.TURN_TOPIC,
    Key(
        "attack",
        "a",
        "Whoever is up attacks",
        _attack,
        hint="attack",
    ),
    Key(
        "attack_group",
        "g",
        "Their whole group attacks",
        _attack_as_group,
    ),
)
_REST_OF_A_TURN = _under(
    actions.TURN_TOPIC,
    Key(
        "condition",
        "c",
        "Apply or end a condition",
        opens(EffectPicker),
        hint="cond",
    ),
    Key("next", "n", "Next turn, or start the fight", _next, hint="next"),
    Key(
        "burn",
        "b",
        "Spend {points} on the last roll",
        runs("burn latest"),
    ),
    Key("undo", "u", "Undo", runs("undo"), hint="undo"),
    MARK,
    Key(
        "sheet",
        "enter",
        "Whole sheet, or resume a roll",
        _resume_or_show_sheet,
    ),
    Key("command", ":", "Type a command", opens(CommandPrompt), hint="command"),
)
_OTHERS = (
    *_under(
        _NOW_AND_THEN,
        Key(
            "attack_cursor",
            "A",
            "The one under the cursor attacks",
            _attack_from_cursor,
        ),
        Key(
            "burn_some",
            "B",
            "Spend {points}, choosing how much, whose, and on which roll",
            opens(BurnPrompt),
        ),
        Key(
            "next_group", "N", "Next turn, skipping the rest of this group", _next_group
        ),
        Key("delay", "D", "Whoever is up acts later this round", opens(delay_form)),
        Key(
            "count",
            "#",
            "Set or change a counter: fuel 6, or fuel -1",
            asks_for("count"),
        ),
        Key("hide", "H", "Hide from the players, or reveal", _hide_or_reveal),
        Key("note", "i", "Write a note on a combatant", asks_for("note")),
        Key("redo", "U", "Redo", runs("redo")),
    ),
    *_under(
        "Setting up",
        Key(
            "add",
            "+",
            "Add combatants from the library, a file or a form",
            opens(AddPicker),
            hint="add",
        ),
        Key("edit", "e", "Edit the sheet", opens(edit_form)),
        Key(
            "gear",
            "w",
            "Edit, repair or hand over armor, weapons and other gear",
            opens(GearEditor),
        ),
        Key("remove", "X", "Remove from the fight", _remove),
        Key("earlier", "[", "Move earlier in the order", _move_earlier),
        Key("later", "]", "Move later in the order", _move_later),
        Key(
            "rolling",
            "W",
            "Choose whose dice you type, and whose the program rolls",
            opens(rolling_form),
        ),
        Key(
            "keep",
            "K",
            "Keep this combatant in your library, for other fights",
            opens(keep_form),
        ),
        Key("import_file", "", "Import a file", opens(import_form)),
        Key(
            "next_fight",
            "F",
            "Rest the party, and carry it into the next fight",
            opens(NextFight),
        ),
        Key(
            "catch_up",
            "G",
            "Pass corrections on to the campaign's later fights",
            opens(CatchingUp),
        ),
    ),
    *_under(
        "Looking back and ahead",
        Key(
            "log",
            "l",
            "Open the log, to correct an earlier entry",
            opens(LogBrowser),
            hint="log",
        ),
        Key(
            "odds",
            "o",
            "The odds of an attack, as a chart",
            opens(_odds),
            hint="odds",
        ),
        Key(
            "simulate",
            "S",
            "Simulate the rest of the fight, to see how hard it is",
            opens(_simulation),
        ),
        Key("replay", "R", "Replay the fight", FightView.open_replay),
        Key.of(actions.SUMMARY, opens(_summary)),
        Key.of(actions.CAMPAIGN, opens(_campaign_record)),
    ),
    *_under(
        "The players",
        Key(
            "table_seats",
            "@",
            "Invite players to play from their own phones or terminals",
            _open_table,
        ),
        SAY,
        Key(
            "post_news",
            "p",
            "Play by post: copy what has happened since the last post",
            opens(_post),
        ),
        Key(
            "share",
            "",
            "Keep the players' view in a file, for another screen",
            opens(share_form),
        ),
        Key("export", "", "Write a recap, web page, log or sheets", opens(_export)),
    ),
    *_under(
        actions.MOVING_TOPIC,
        *DOWN_AND_UP,
        Key(
            "member_back",
            "left",
            "The previous member of a folded group",
            _previous_member,
        ),
        Key("member_on", "right", "The next member of a folded group", _next_member),
        *PAGES_AND_ENDS,
        Key("find", "/", "Find by label or name", opens(FindPrompt)),
        Key("fold", "z", "Fold or unfold a group", _fold),
    ),
    *_under(
        "The program",
        Key(
            "palette",
            "ctrl+p P",
            "Search all actions and commands, and run one",
            opens(Palette),
            hint="palette",
        ),
        Key("copy", "C", "Save a copy under another name", opens(copy_form)),
        Key("open", "O", "Back to the start screen", _back_to_start),
        Key("allow", "", "Let a co-GM's Unix group play this fight", opens(allow_form)),
        Key(
            "tables", "", "Install your own crit and fumble tables", opens(tables_form)
        ),
        Key("ascii", "", "Switch ASCII-only drawing on or off", _switch_and_save_ascii),
        Key.of(actions.THEME, FightView.choose_theme),
        Key.of(actions.HELP, FightView.show_help),
        Key.of(actions.QUIT, FightView.quit),
    ),
)
FIGHT_KEYS = (*_ATTACKS, *_REST_OF_A_TURN, *_OTHERS)

# Release 1.1 refused a game that used one of these keys, and let it have any other.
# That is a promise to add-on games, so this set never grows.
_RESERVED = frozenset(
    (
        *"+/:?[]ABCDEFHKNOPRSTUWXabcegijklnoquwz",
        *("ctrl+p", "enter", "space", "up", "down", "left", "right"),
        *("home", "end", "pageup", "pagedown"),
    )
)


def reserved_keys() -> dict[str, str]:
    """The keys that no game may take, each with its action: `{"a": "attack", ...}`.

    Every other key of the screen gives way to a game's. Its action stays in the
    palette.
    """
    return {
        pressed: key.name
        for key in FIGHT_KEYS
        for pressed in key.action.keys
        if pressed in _RESERVED
    }


def fight_actions(system: RuleSystem[Any]) -> tuple[Action, ...]:
    """The screen's actions and the game's keyed commands, in the order of the help.

    A command with a hint is listed beside the attacks, and the rest "now and then".
    """

    def worded(keys: Sequence[Key[FightView]]) -> list[Action]:
        usable = (key for key in keys if system.burnable or "{points}" not in key.help)
        return [key.action_in(system.burnable) for key in usable]

    games = command_actions(system, FIGHT_KEYS)
    listed = (
        *worded(_ATTACKS),
        *(each._replace(topic=actions.TURN_TOPIC) for each in games if each.hint),
        *worded(_REST_OF_A_TURN),
        *(each._replace(topic=_NOW_AND_THEN) for each in games if not each.hint),
        *worded(_OTHERS),
    )
    return yielding_to(games, listed)
