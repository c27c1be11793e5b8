"""The command: arguments, messages and exit status. Only this package picks streams."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from time import perf_counter
from typing import NoReturn

from .. import __version__
from ..system.malloc import keep_freed_memory
from .signals import handle_signals

# Before numpy is imported, so that timings cover it.
STARTED = perf_counter()
COMMANDS = {
    "solve": "find every word in puzzles",
    "sweep": "count the words of dictionaries in puzzles",
    "check": "proofread puzzles before they are printed",
    "generate": "make puzzles that pass check",
    "convert": "write puzzles as JSON Lines, a folder, or pages to print",
    "explain": "show how files are read, line by line",
    "bench": "race the engines against naive find()",
    "compile": "build the kernels again after their source has changed",
}
INTERRUPTED = 130
# Imports and chunks make many objects, and hardly any cycles. A short run never gets this far.
_OBJECTS_UNCOLLECTED = 300_000


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        from ..draw.escapes import visible

        super().error(visible(message))  # It repeats what the user typed.


def run() -> NoReturn:
    """The process from start to end."""
    # We do no linear algebra, and starting its threads is a third of numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_UNCOLLECTED)
    sys.setswitchinterval(0.0005)  # A thread back from a kernel soon gets to start the next.
    keep_freed_memory()
    try:
        handle_signals()
        status = main(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    for stream in sys.stdout, sys.stderr:
        with suppress(OSError, AttributeError):
            stream.flush()
    # Outputs are closed. An orderly exit would wait for threads in a kernel, and free every array.
    os._exit(status)


def main(arguments: Sequence[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        return _without_command(arguments)

    from .console import Console, terminal_width

    name = arguments[0]
    command = import_module(f".{name}", __name__)  # Only the one: each import costs time.
    parser = _Parser(
        prog=f"fastsearch {name}",
        description=command.__doc__,
        usage=command.USAGE,
        allow_abbrev=False,
        formatter_class=partial(argparse.HelpFormatter, width=terminal_width(80) - 2),
    )
    command.add_arguments(parser)
    # Before Python 3.13 the intermixed parser loses "--".
    parse = parser.parse_args if "--" in arguments else parser.parse_intermixed_args
    options = parse(arguments[1:])
    with Console(options.quiet, STARTED) as console:
        command.main(options, console)
    return console.status


def _without_command(arguments: Sequence[str]) -> int:
    parser = _Parser(
        prog="fastsearch",
        description="Solve, proofread and make word searches, one at a time or by the million.",
        epilog="Try: fastsearch solve FOLDER -w WORDS -o out.tsv. Each command has its own --help.",
    )
    parser.add_argument("--version", action="version", version=f"fastsearch {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if arguments:
        parser.parse_args(arguments)
    parser.print_help(sys.stderr)
    return 2
