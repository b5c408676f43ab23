"""The `tracker` program."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from tracker.cli.arguments import build_parser
from tracker.garbage import collect_seldom, pause_collecting

_SCREENS = ("start", "demo", "play", "replay", "watch")
# The module that has `run_COMMAND`, if not `one_shot`. Only that one is loaded.
_MODULES = {"do": "line_mode", "simulate": "reporting", "post": "reporting"}
_MODULES |= {"join": "joining"} | dict.fromkeys(("invite", "host", "bring"), "hosting")
_MODULES |= {"completion": "completion"}
_MODULES |= dict.fromkeys(_SCREENS, "screens")


def _read_options(arguments: Sequence[str] | None) -> Namespace:
    parser = build_parser()
    if "_ARGCOMPLETE" in os.environ:  # a Tab in the shell
        from tracker.cli.completion import answer_the_shell

        answer_the_shell(parser)
    options, extra = parser.parse_known_args(arguments)
    # argparse stops taking commands at the first option, as in `do FIGHT --json start`.
    if options.command == "do" and not any(word.startswith("--") for word in extra):
        options.commands += extra
    elif extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    if options.command == "new" and not (options.system or options.sources):
        parser.error("new needs --system, such as --system umerica")
    return options


def _run(options: Namespace) -> int:
    command = options.command or "start"
    module = import_module(f"tracker.cli.{_MODULES.get(command, 'one_shot')}")
    if command not in _SCREENS:  # which have more to load
        collect_seldom()
    status: int = getattr(module, f"run_{command}")(options) or 0
    sys.stdout.flush()
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        return _run_or_complain(arguments)
    except KeyboardInterrupt:
        return 130


def _run_or_complain(arguments: Sequence[str] | None) -> int:
    # Looking for plug-ins reads every installed package's metadata, and we use none.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    pause_collecting()
    options = _read_options(arguments)
    from tracker.cli.output import complain, prepare_streams
    from tracker.core.errors import Refusal

    prepare_streams()
    try:
        return _run(options)
    except Refusal as refusal:
        return complain(str(refusal))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        return complain(f"{error.filename or 'cannot go on'}: {error.strerror}")
    except Exception as error:
        if os.environ.get("TRACKER_DEBUG"):
            raise
        return complain(
            f"a fault in tracker ({error!r:.200}); the fight is saved. "
            "TRACKER_DEBUG=1 shows more"
        )
