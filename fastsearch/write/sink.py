"""The one interface of all output formats."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import IO, Generic, TypeVar

from ..model.log import Log

Item = TypeVar("Item", contravariant=True)
Block = TypeVar("Block")


class Sink(ABC, Generic[Item, Block]):
    """Many workers encode results as blocks, and one writer lays the blocks end to end.

    A sink is shared by threads and pickled for a cluster, so it keeps no state of a run.
    """

    @abstractmethod
    def encode(self, item: Item) -> Block:
        """Do as much of the work as can be done for one result by itself."""

    @abstractmethod
    def write(self, blocks: Iterable[Block], file: IO[bytes], total: Log) -> None:
        """Write the whole output. `total` is complete once the blocks have run out."""


class TextSink(Sink[Item, Block]):
    """A sink whose output is text, in UTF-8."""

    @abstractmethod
    def texts(self, blocks: Iterable[Block], total: Log) -> Iterator[str]:
        """The whole output, in pieces."""

    def write(self, blocks: Iterable[Block], file: IO[bytes], total: Log) -> None:
        for text in self.texts(blocks, total):
            file.write(text.encode())
