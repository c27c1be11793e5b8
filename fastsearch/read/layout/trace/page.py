"""A page as the reader sees it: the questions that it can ask, and the things that it can do.

Runs of lines include `start` and not `stop`. Outside the page, every line is blank.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, Protocol

from ....inputs import ReadOptions
from ....kernels.read import lines, replay
from ....kernels.read.banks import WHOLE, Choice
from ....kernels.read.cells import AS_JUDGED, FAR_AWAY, Measures
from ....kernels.read.entries import SIGNED
from ....model.errors import InputError
from ..lines.flags import BLANK, FILLED, GAPS, NEVER_WORDS, RULE, WORDED
from .notes import NOTE_BITS, NOTES
from .tape import Amount, Number, Said, Tape, peek, step_of

# The grids that can be laid out at a time: that of the puzzle in hand, and one to compare it with.
PREVIOUS, OWN, OTHER = -1, 0, 1


class Rows(NamedTuple):
    """Some lines, and which cells of them are meant. See `kernels.read.cells.Rows`."""

    start: Amount
    stop: Amount
    mask: int
    parted: Number = AS_JUDGED
    begin: int = lines.CELLS
    end: int = lines.CELLS_END
    low: Number = 0
    high: Number = FAR_AWAY
    is_wide: bool = False


class Passage(NamedTuple):
    """Some lines, or what stands at one side of their cells. See `kernels.read.banks.Choice`."""

    start: Amount
    stop: Amount
    side: int = WHOLE
    edge: int = 0
    place: Number = 0

    @property
    def mask(self) -> int:
        """The flags of the lines that hold some of it."""
        return FILLED if self.side == WHOLE else WORDED

    def part(self, start: Amount, stop: Amount) -> "Passage":
        return self._replace(start=start, stop=stop)


class Way(NamedTuple):
    """A way to take the entries of a passage. See `kernels.read.banks.Choice`."""

    heads: int = 0
    rests: int = 0
    asked: int = 0
    ordinals: int = SIGNED  # To try some lines, it is quickest to cut all that may be one.
    low: int = 0
    high: int = FAR_AWAY


class Source(Protocol):
    """What a Page needs of the batch that it is in."""

    options: ReadOptions
    is_sheet: bool
    given_grid: bool
    has_roles: bool
    values: Any

    def perform(self, operation: int, arguments: Sequence[Number]) -> int: ...
    def tell(self, kind: str, line: int, text: str) -> None: ...
    def text_of(self, line: int) -> str: ...


class Page:
    def __init__(self, source: Source) -> None:
        self._source, self.tape = source, Tape()
        self.options, self.is_sheet = source.options, source.is_sheet
        self.given_grid = source.given_grid
        self._is_quiet = self._is_complete = self._wraps = False
        carried = source.values[: replay.CARRIED]
        self.start, self.stop, *self.carried = (
            Amount(self.tape, value, 2 * index + 1) for index, value in enumerate(carried)
        )

    def constant(self, number: Number) -> Amount:
        """As an Amount, though it is the same on every page that is read this way."""
        return number if isinstance(number, Amount) else Amount(self.tape, number, 2 * number)

    # One line.

    def has(self, line: Number, mask: int) -> bool:
        return self._ask(replay.FLAGS_OF, line, BLANK).has(mask)

    def value(self, name: int, line: Number) -> Amount:
        """A field of its verdict, or its SIZE, WIDTH or INDENT."""
        return self._ask(replay.VALUE_OF, line, name)

    def label(self, line: Number, index: int = 0, name: int = lines.START) -> Amount:
        """The value of one of its numbers or letters. It is negative if there is none."""
        return self._ask(replay.LABEL_OF, line, name, index)

    def count_across(self, line: Number, singly: bool) -> Amount:
        """How many labels it has, if they count 1 2 3 or A B C. Else it is 0 or less."""
        return self._ask(replay.ACROSS, line, singly)

    # A run of lines. A search that finds nothing gives the line at which it stopped.

    def find(self, mask: int, start: Number, stop: Number | None = None) -> Amount:
        return self._ask(replay.FIND, start, self.stop if stop is None else stop, 1, mask, True)

    def skip(self, mask: int, start: Number, stop: Number | None = None) -> Amount:
        return self._ask(replay.FIND, start, self.stop if stop is None else stop, 1, mask, False)

    def find_last(self, mask: int, start: Amount, stop: Amount) -> Amount:
        return self._ask(replay.FIND, stop - 1, start - 1, -1, mask, True)

    def skip_last(self, mask: int, start: Amount, stop: Amount) -> Amount:
        return self._ask(replay.FIND, stop - 1, start - 1, -1, mask, False)

    def any(self, mask: int, start: Number, stop: Number) -> bool:
        return self.count(mask, start, stop) > 0

    def count(self, mask: int, start: Number, stop: Number) -> Amount:
        return self._ask(replay.COUNT, start, stop, mask)

    def above(self, line: Amount) -> Amount:
        """The nearest line that is no gap."""
        return self.skip_last(GAPS, self.start, line)

    def find_unlike(
        self, name: int, start: Amount, stop: Number, skipped: int = 0, step: int = 1
    ) -> Amount:
        """The first line on the way to `stop` whose value is not that of `start`."""
        return self._ask(replay.UNLIKE, start, stop, step, name, self.value(name, start), skipped)

    def find_total(self, name: int, start: Number, stop: Number, total: Number) -> Amount:
        """The line before which the values come to just this total, or -1."""
        return self._ask(replay.TOTAL, start, stop, name, total)

    def find_even_run(self, start: Number, stop: Number, skipped: int = 0) -> Amount:
        """Where the largest run of packed rows of one width starts."""
        return self._ask(replay.EVEN_RUN, start, stop, skipped)

    def count_down(self, rows: Rows, name: int = lines.LABEL) -> Amount:
        """The first row whose label does not count on from 0, 1 or A."""
        return self._ask(replay.DOWN, rows.start, rows.stop, rows.mask, name)

    def root(self, number: Amount) -> Amount:
        return self._ask(replay.ROOT, number)

    # Grids.

    def measure(self, rows: Rows) -> Any:
        """Their `kernels.read.cells.Measures`, as Amounts."""
        step = step_of(replay.MEASURE, rows)
        if step not in self.tape.results:
            self._do(replay.MEASURE, *rows)
            values = self._source.values[replay.CARRIED + 1 :][: len(Measures._fields)]
            self.tape.results[step] = Measures._make(map(self.tape.next_value, values))
        return self.tape.results[step]

    def lay(self, rows: Rows, grid: int, shape: tuple[Number, Number], *by_place: Number) -> bool:
        """Lay their cells out in order, or by place given (left, pitch). False if they misfit."""
        return bool(self._do(replay.LAY, *rows, grid, *shape, *by_place))

    def shows(self, grid: int, first: Number, stop: int, least: int, left_out: int) -> bool:
        """Whether a grid is one of some others with letters left out. See `find_shown`."""
        return bool(self._do(replay.SHOWN, grid, first, stop, least, left_out))

    def has_empty_column(self, grid: int, start: Number, stop: Number) -> bool:
        return self._do(replay.EMPTY_COLUMN, grid, start, stop) >= 0

    # Words. They are numbered from the first of the puzzle in hand.

    def take(self, passage: Passage, way: Way, after: Number, most: int) -> Amount:
        """Put its entries after so many words, and count them all."""
        skipped = NEVER_WORDS | RULE * (passage.side == WHOLE)
        fields = {**passage._asdict(), **way._asdict(), "after": after, "most": most}
        return self._do(replay.ENTRIES, *Choice(skipped=skipped, **fields))

    def count_long(self, words: Amount, letters: int) -> Amount:
        """How many of the words have at least so many letters."""
        return self._do(replay.FOUND, words, letters, False)

    def count_found(self, words: Amount, letters: int, grid: int) -> Amount:
        """How many of those are in a grid."""
        return self._do(replay.FOUND, words, letters, True, grid)

    # The outcome.

    def wrap(self) -> None:
        """Let the lines of the puzzle in hand go on at the opposite edge."""
        self._wraps = True

    def complete(self, words: Number, has_grid: bool, *title_and_key: Number) -> None:
        """Of the puzzle in hand. Title and key are each (start, stop, the field they start at)."""
        self._do(replay.COMPLETE, words, has_grid, self._wraps, *title_and_key)
        self._is_complete = True

    def go_on(self, *carried: Number) -> None:
        """To the page's next puzzle, which gets these values; with none, to the next page."""
        self._do(replay.GO_ON, self._is_complete, bool(carried), *carried)

    def assign(self, role: str, start: Number, stop: Number, mask: int, unless: int = 0) -> None:
        """Say what some lines are, for `explain`."""
        if self._source.has_roles and not self._is_quiet:
            self._do(replay.ASSIGN, start, stop, mask, unless, replay.ROLES.index(role, 1))

    def note(self, kind: str, line: Amount, *details: object) -> None:
        if not self._is_quiet:
            self.tape.write(step_of(replay.NOTE, [NOTE_BITS[kind]]), 0)
            text = NOTES[kind].format(*details, line=self.quoted(line))
            self._source.tell(kind, peek(line) - peek(self.start) + 1, text)

    def error(
        self, line: Amount, cause: str | Callable[[str], str], kind: Callable[..., Any] = InputError
    ) -> InputError:
        """The cause may be worded from the line's text, since an error is never replayed."""
        text = cause if isinstance(cause, str) else cause(self._source.text_of(peek(line)))
        return kind(text, line=peek(self.number_of(line)))

    def refuse(self, check: Callable[[int], None], number: Amount) -> None:
        """Raise the error of a limit that a number is known to pass."""
        check(peek(number))
        raise AssertionError("it is within the limit")

    def number_of(self, line: Amount) -> Amount:
        """In its file."""
        return line - self.start + 1

    def quoted(self, line: Amount) -> Said:
        text = self._source.text_of(peek(line)).strip(" \t,;|")
        return Said(repr(text[:40] + "..." * (len(text) > 40)))

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """For what is only tried: no note is given, and an error just ends the block."""
        was_quiet, self._is_quiet = self._is_quiet, True
        with suppress(InputError):
            yield
        self._is_quiet = was_quiet

    def _ask(self, operation: int, *arguments: Number) -> Amount:
        step, results = step_of(operation, arguments), self.tape.results
        if step not in results:
            results[step] = self.tape.write(step, self._source.perform(operation, arguments))
        return results[step]

    def _do(self, operation: int, *arguments: Number) -> Amount:
        result = self._source.perform(operation, arguments)
        return self.tape.write(step_of(operation, arguments), result)
