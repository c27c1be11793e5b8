"""Write puzzles that pass check with the same options, or grids of random letters."""

from argparse import ArgumentParser, Namespace

from ..model.errors import counted
from ..model.log import Log
from ..tasks.generate import new_composer, new_seed, write_puzzles
from . import options as shared
from .console import Console

USAGE = (
    "%(prog)s FOLDER|FILE --count N [--size 15] [--seed S] [-w FILE] [--per-puzzle 20] [options]"
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="FOLDER|FILE",
        help="the folder, .jsonl or .npy file to write; no file is ever overwritten",
    )
    parser.add_argument(
        "--count",
        type=shared.at_least(1),
        required=True,
        metavar="N",
        help="how many puzzles to make",
    )
    parser.add_argument(
        "--size",
        default="15",
        metavar="RxC",
        help="the rows and columns of each grid, such as 10x20 (default: 15, a square)",
    )
    parser.add_argument(
        "--seed",
        type=int,
        metavar="S",
        help="a number that decides the puzzles, so that you can make the same ones again",
    )
    parser.add_argument(
        "--per-puzzle",
        type=shared.at_least(0),
        metavar="N",
        help="how many words each puzzle holds, or 0 for none (default: 20, or all if fewer)",
    )
    shared.add_block(parser)
    parser.add_argument(
        "--allow-rude",
        action="store_true",
        help="do not keep the built-in list of slurs and obscenities out of the grids",
    )
    shared.add_quiet(parser)
    shared.add_words(
        parser, "Each puzzle draws its words from these. The default is the built-in English list."
    )
    shared.add_matching(parser, longest=False)


def main(options: Namespace, console: Console) -> None:
    log = Log()
    words, block = shared.words_of(options, log), shared.block_of(options, log)
    for note in log.notes.values():
        console.tell(note)
    composer = new_composer(
        options.size, words, block, shared.rules_of(options), options.per_puzzle, options.allow_rude
    )
    seed = new_seed() if options.seed is None else options.seed

    def on_progress(done: int) -> None:
        console.progress(f"{done:,} of {options.count:,} puzzles")

    write_puzzles(options.folder, composer, options.count, seed, on_progress)
    if not console.quiet:
        console.say(
            f"wrote {counted(options.count, 'puzzle')} to {options.folder}, with --seed {seed}"
        )
