"""Tab completion in the shell, through argcomplete.

The shell runs the program once for each Tab, so each kind of word imports only what it
needs.
"""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import argcomplete
from argcomplete.completers import BaseCompleter, DirectoriesCompleter, FilesCompleter


def _fights(prefix: str, options: Namespace) -> Iterable[str]:
    """Lists the fights in the saves folder, or save files if `prefix` is a path."""
    from tracker.cli.output import saves_of
    from tracker.store.folder import SUFFIX, has_folder_part

    if has_folder_part(prefix) or prefix.startswith("."):
        return FilesCompleter([SUFFIX])(prefix)
    names = (path.stem for path in saves_of(options).paths())
    return filter(str.isprintable, names)


def _systems() -> Iterable[str]:
    from tracker.engine.systems import start_names

    return start_names()


def _themes() -> Iterable[str]:
    from tracker.ui.toolkit.theme import theme_files

    return theme_files()


class _ByKind(BaseCompleter):
    """Completes an argument by its name in the usage, such as FIGHT, FILE or DIR.

    A new sub-command that uses these names gets completion with no change here.
    """

    def __call__(self, *, prefix: str, action: Action, **rest: Any) -> list[str]:
        from tracker.core.errors import Refusal

        # On an error, offer nothing. Running the command will report the cause.
        with suppress(Refusal, OSError):
            return list(self._words(prefix, action, rest["parsed_args"]))
        return []

    def _words(self, prefix: str, action: Action, options: Namespace) -> Iterable[str]:
        if action.dest == "system":
            return _systems()
        if action.dest == "theme":
            return _themes()
        if action.dest == "sources" or action.metavar == "FIGHT|FEED":
            return [*_fights(prefix, options), *FilesCompleter()(prefix)]
        if action.metavar in ("FIGHT", "FROM", "TO") and options.command != "new":
            return _fights(prefix, options)
        if action.metavar == "DIR":
            return DirectoriesCompleter()(prefix)
        if action.metavar in ("FILE", "FEED"):
            return FilesCompleter()(prefix)
        return ()


def answer_the_shell(parser: ArgumentParser) -> None:
    """Prints what could come next on the line that the shell gave, and exits."""
    argcomplete.autocomplete(
        parser, always_complete_options=False, default_completer=_ByKind()
    )


def run_completion(options: Namespace) -> None:
    print(argcomplete.shellcode(["tracker"], use_defaults=False, shell=options.shell))
