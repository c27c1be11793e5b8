"""Build the kernels again, in a checkout whose source has changed.

They are built when fastsearch is installed, so elsewhere this only says that they are ready.
"""

from argparse import ArgumentParser, Namespace

from .. import kernels
from . import options as shared
from .console import Console

USAGE = "%(prog)s [-q]"


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_quiet(parser)


def main(options: Namespace, console: Console) -> None:
    if not kernels.are_built():
        console.inform("building the kernels, which takes about half a minute")
        kernels.build(f"{__package__}.self_test")
    console.inform("the kernels are ready")
