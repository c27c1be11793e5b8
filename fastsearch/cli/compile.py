"""Compile the kernels now and keep them in the cache, so that no later run starts without them.

Run it while you build a container image. FASTSEARCH_CACHE names the folder to keep them in.
"""

from argparse import ArgumentParser, Namespace

from .. import kernels
from ..model.errors import InputError
from . import options as shared
from .console import Console

USAGE = "%(prog)s [-q]"


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_quiet(parser)


def main(options: Namespace, console: Console) -> None:
    kernels.load()
    if (folder := kernels.cached_in()) is None:
        raise InputError(
            "the compiled kernels could not be kept; set FASTSEARCH_CACHE to a folder that can be "
            "written, and unset FASTSEARCH_PLAIN_NUMBA"
        )
    if not console.quiet:
        console.say(f"the kernels are ready in {folder}")
