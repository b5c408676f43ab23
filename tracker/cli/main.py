"""The `tracker` program: parses arguments, runs a sub-command and reports errors."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from pkgutil import resolve_name

from tracker.cli.arguments import build_parser
from tracker.garbage import loading


def _read_options(arguments: Sequence[str]) -> Namespace:
    parser = build_parser(*arguments[:1])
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


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        return _run_or_complain(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        return 130


def _run_or_complain(arguments: Sequence[str]) -> int:
    # pydantic would read every installed package's metadata in search of plug-ins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    options = _read_options(arguments)
    # Imported here so that --help and a Tab in the shell do not wait for the engine.
    with loading():
        from tracker.cli.output import complain, prepare_streams
        from tracker.core.errors import Refusal

    prepare_streams()
    try:
        with loading():
            run = resolve_name(options.function)
        status: int = run(options) or 0
        sys.stdout.flush()
        return status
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
