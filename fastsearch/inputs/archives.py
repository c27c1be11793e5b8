"""Zip and tar archives, read as folders without unpacking them to disk."""

import io
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby, starmap
from posixpath import dirname, join, normpath
from typing import IO, Any

from ..model.errors import InputError
from . import chunks, streams
from .chunks import Chunk, Files, Span
from .paths import has_ending
from .raw import FAILURES, check_size, explained
from .tree import archive_tree
from .walk import Selection, Walk

# A compressed tar can only be read forwards, but its files are wanted in natural order. So it is
# read in at most this many passes, each of which keeps the next window's worth of files.
_PASSES = 8
_LEAST_WINDOW = 1 << 26
# A tar starts with the name of its first file, so the letters PK alone do not tell.
_ZIP_STARTS = b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08", b"PK00PK"
_TYPE_BYTES = 1 << 16  # of the part that says what kind of document a zip is


class _Zip:
    window = _LEAST_WINDOW // 16
    damage = None

    def __init__(self, file: IO[bytes]) -> None:
        self._zip = zipfile.ZipFile(file)
        members = {_plain_name(_zip_name(member)): member for member in self._zip.infolist()}
        self._members = {name: member for name, member in members.items() if name}
        self.sizes = {name: member.file_size for name, member in self._members.items()}

    def place(self, name: str) -> int:
        return self._members[name].header_offset

    def open(self, name: str) -> Any:
        if self._members[name].flag_bits & 1:
            raise InputError("this file is encrypted; unpack the archive with its password")
        return self._zip.open(self._members[name])

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read(self.sizes[name] + 1)  # One more, so that the checksum is tested.


class _Tar:
    def __init__(self, file: IO[bytes]) -> None:
        self._tar: Any = tarfile.open(fileobj=file)  # noqa: SIM115
        self._members: dict[str, tarfile.TarInfo] = {}
        self.damage: InputError | None = None
        try:
            self._list()
        except (EOFError, tarfile.ReadError) as error:
            if self._tar.fileobj is not file and not isinstance(error, EOFError):
                raise  # The damage may be in any file, however early.
            self.damage = _damaged(error)
        self.sizes = {name: member.size for name, member in self._members.items()}
        self.window = max(_LEAST_WINDOW, sum(self.sizes.values()) // _PASSES)

    def _list(self) -> None:
        tar = self._tar
        self._add_members()
        # tarfile takes a damaged header for the end. The true end is nothing but zeros.
        stop = tar.offset
        tar.fileobj.seek(stop)
        blocks = iter(lambda: tar.fileobj.read(1 << 20), b"")
        if any(block.strip(b"\0") for block in blocks):
            self.damage = _damaged("a file's header cannot be read")
            tar.ignore_zeros = True
            self._add_members()
        elif tar.fileobj.tell() == stop:
            self.damage = _damaged("it has no end mark")

    def _add_members(self) -> None:
        while member := self._tar.next():
            name = _plain_name(member.name)
            if member.islnk() or member.issym():
                folder = dirname(member.name) if member.issym() else ""
                member = self._members.get(
                    _plain_name(normpath(join(folder, member.linkname))), member
                )
            if name and not (member.isdir() or member.isdev()):
                self._members[name] = member

    def place(self, name: str) -> int:
        return self._members[name].offset

    def open(self, name: str) -> Any:
        if file := self._tar.extractfile(self._members[name]):
            return file
        raise InputError("this is a link to a folder, and a file is needed here")

    def read(self, name: str) -> bytes:
        member = self._members[name]
        if not member.isreg() or member.issparse():
            return self.open(name).read()
        # To open a small file takes ten times as long as to read it.
        self._tar.fileobj.seek(member.offset_data)
        if len(data := self._tar.fileobj.read(member.size)) < member.size:
            raise EOFError("unexpected end of data")
        return data


Archive = _Zip | _Tar


def open_archive(file: IO[bytes]) -> Archive:
    """Its `sizes` name the files in it, and its `damage` is any that cost only some of them."""
    with _blaming_damage():
        is_zip = file.read(6).startswith(_ZIP_STARTS)
        file.seek(0)
        return _Zip(file) if is_zip else _Tar(file)


def office_kind(archive: Archive) -> str | None:
    """The ending that goes with a zip that is really a workbook or a document."""
    names = archive.sizes.keys()
    if names & {"[Content_Types].xml", "xl/workbook.xml", "word/document.xml"}:
        is_word = any(name.startswith("word/") for name in names)
        is_word = is_word or b"document.main+xml" in _start_of(archive, "[Content_Types].xml")
        return ".docx" if is_word else ".xlsx"
    if names >= {"mimetype", "content.xml"}:
        return ".odt" if b"opendocument.text" in _start_of(archive, "mimetype") else ".ods"
    return None


def _start_of(archive: Archive, name: str) -> bytes:
    with suppress(InputError), _blaming_damage():  # The document's reader will report damage.
        return archive.open(name).read(_TYPE_BYTES)
    return b""


def archive_chunks(
    archive: Archive, path: str, walk: Walk, depth: int = 1
) -> Iterator[Chunk | InputError]:
    tree = archive_tree(path, archive.sizes)
    for item in walk.select(tree) if archive.sizes or not archive.damage else ():
        if isinstance(item, InputError):
            yield item
            continue
        for names in _batches(item, archive):
            yield from _chunks(item._replace(names=names), archive, walk, depth)
    if archive.damage:
        raise archive.damage


def _batches(selection: Selection, archive: Archive) -> Iterator[list[str]]:
    """Runs of files that fit in the archive's window. A larger file stands alone."""
    names: list[str] = []
    room = archive.window
    for name in selection.names:
        size = archive.sizes[name] + archive.sizes.get(selection.lists.get(name, ""), 0)
        if names and size > room:
            yield names
            names, room = [], archive.window
        names.append(name)
        room -= size
    yield names


def _chunks(
    selection: Selection, archive: Archive, walk: Walk, depth: int
) -> Iterator[Chunk | InputError]:
    root, names, _, is_mixed = selection
    lists = {name: selection.lists[name] for name in names if name in selection.lists}
    long = {name for name in names if streams.is_to_cut(name, archive.sizes[name], walk.formats)}
    huge = {name for name in long if archive.sizes[name] > archive.window}
    held: dict[str, bytes] = {}
    failed: dict[str, InputError] = {}
    for name in sorted({*names, *lists.values()} - huge, key=archive.place):
        try:
            check_size(archive.sizes[name])
            held[name] = archive.read(name)
        except Exception as error:
            failed[name] = _damaged(error).at(root + name)

    def is_whole(name: str) -> bool:
        return not (name in long or name in failed or lists.get(name) in failed)

    def files_of(some: list[str], weight: int) -> Files:
        paired = {name: lists[name] for name in some if name in lists}
        return Files(
            [root + name for name in some],
            {root + name: root + words for name, words in paired.items()},
            weight,
            True,
            {root + name: held[name] for name in (*some, *paired.values()) if name in held},
            depth,
            is_mixed,
        )

    for whole, run in groupby(names, is_whole):
        if whole:
            yield from starmap(files_of, _chunkfuls(run, archive, walk))
            continue
        for name in run:
            words = lists.get(name)
            if failure := failed.get(name) or failed.get(words or ""):
                yield failure
                continue
            span = Span(root + words, held[words]) if words else None
            try:
                with _blaming_damage():
                    file = (
                        archive.open(name)
                        if name in huge
                        else io.BufferedReader(io.BytesIO(held[name]))
                    )
                    yield from streams.cut(
                        file, files_of([name], 0), span, walk.formats, walk.options, False
                    )
            except FAILURES as error:
                yield explained(error, root + name)


def _chunkfuls(
    names: Iterable[str], archive: Archive, walk: Walk
) -> Iterator[tuple[list[str], int]]:
    """(the names, their weight) of each chunk."""
    some, weight = [], 0
    weighed = walk.formats.endings(lambda each: each.weigh is not int)
    for name in names:
        some.append(name)
        size = archive.sizes[name]
        weight += max(size, walk.formats.weigh(name, size)) if has_ending(name, weighed) else size
        if weight >= chunks.CHUNK_BYTES or len(some) >= chunks.CHUNK_FILES:
            yield some, weight
            some, weight = [], 0
    if some:
        yield some, weight


def _zip_name(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if not (name.isascii() or member.flag_bits & 0x800):  # macOS writes UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return "" if name.endswith("/") else name


def _plain_name(name: str) -> str:
    """Less any `./`, `../` or leading slash, as unpacking would leave it."""
    return "/".join(part for part in name.split("/") if part not in ("", ".", ".."))


@contextmanager
def _blaming_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each method of packing has errors of its own.
        raise _damaged(error) from None


def _damaged(reason: object) -> InputError:
    if isinstance(reason, InputError):
        return reason
    if isinstance(reason, MemoryError):
        return explained(reason, "")
    if isinstance(reason, NotImplementedError):
        return InputError("this file is packed by a method that Python lacks; unpack the archive")
    detail = str(reason).partition("\n")[0][:80].rstrip(":") or type(reason).__name__
    return InputError(f"the archive is damaged or cut short ({detail}); pack or fetch it again")
