"""Shell completion: the shell runs the program for each Tab. argcomplete answers."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import argcomplete
from argcomplete.completers import BaseCompleter, DirectoriesCompleter, FilesCompleter


def _fights(prefix: str, options: Namespace) -> Iterable[str]:
    """The names in the saves folder, or saves elsewhere once a path is begun."""
    from tracker.cli.output import saves_of
    from tracker.store.folder import SUFFIX, has_folder_part

    if has_folder_part(prefix) or prefix.startswith("."):
        return FilesCompleter([SUFFIX])(prefix)
    names = (path.stem for path in saves_of(options).paths())
    return filter(str.isprintable, names)


def _systems() -> Iterable[str]:
    from tracker.engine.systems import system_names

    return system_names()


def _themes() -> Iterable[str]:
    from tracker.ui.toolkit.theme import theme_files

    return theme_files()


class _ByKind(BaseCompleter):
    """Goes by an argument's name in the usage, so a new sub-command needs nothing."""

    def __call__(self, *, prefix: str, action: Action, **rest: Any) -> list[str]:
        from tracker.core.errors import Refusal

        # A Tab that cannot be answered offers nothing. The command will say why.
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
        if action.metavar == "FIGHT" and options.command != "new":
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
