"""Runs one of our functions in a Python process of its own."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from subprocess import Popen

# It talks to the parent through the two functions that it is given: receive and send.
Serve = Callable[[Callable[[], Any], Callable[[Any], None]], None]
_START_SECONDS = 60
_PR_SET_PDEATHSIG = 1
_END = object()


def start_child(module: str, function: str, *arguments: object, **streams: Any) -> "Popen[bytes]":
    """The child has none of our streams, and Ctrl-C does not reach it. `streams` are for Popen.

    Unlike multiprocessing, this never imports the caller's main script again.
    """
    from subprocess import DEVNULL, Popen

    streams = {"stdin": DEVNULL, "stdout": DEVNULL, "stderr": DEVNULL, **streams}
    return Popen(command_for(module, function, *arguments), process_group=0, **streams)


def command_for(module: str, function: str, *arguments: object) -> list[str]:
    """It sets the path itself, as pip's build environment would undo a PYTHONPATH.

    Without -P, Python 3.13 imports `linecache` from the current folder before the code starts.
    """
    path = [os.path.abspath(entry) for entry in sys.path]
    code = (
        f"import sys; sys.path[:] = {path!a}; import {module}; {module}.{function}(*{arguments!a})"
    )
    return [_python(), "-P", "-c", code]


def _python() -> str:
    """In a frozen program or an application server, `sys.executable` is that program itself."""
    beside = os.path.join(sys.exec_prefix, "bin", "python{}.{}".format(*sys.version_info))
    for path in () if getattr(sys, "frozen", False) else (sys.executable or "", beside):
        if os.path.basename(path).lower().startswith("python") and os.access(path, os.X_OK):
            return path
    raise OSError("this program has no Python to start")


class Worker:
    """A child that exchanges messages with us, and can be stopped whatever it is doing.

    It is a new Python, to which `serve` is pickled. With `copy` it is a fork, so `serve` may hold
    anything. Where there is no fork that is only a thread, which can be left but not stopped.
    """

    def __init__(self, serve: Serve, copy: bool) -> None:
        self._pid: int | None = None
        self._child: Popen[bytes] | None = None
        self._outbox, self._inbox = SimpleQueue[Any](), SimpleQueue[Any]()
        try:
            requests, replies = self._copy(serve) if copy else self._spawn(serve)
            # Threads do the waiting, since a pipe has no time limit that works everywhere.
            Thread(target=self._write, args=(requests,), daemon=True).start()
            Thread(target=self._read, args=(replies,), daemon=True).start()
            self.receive(_START_SECONDS)
        except BaseException:
            self.stop()
            raise

    def send(self, message: object) -> None:
        self._outbox.put(message)

    def receive(self, seconds: float) -> Any:
        """Raises TimeoutError, or EOFError if the child has ended."""
        try:
            message = self._inbox.get(timeout=seconds)
        except Empty:
            raise TimeoutError("the process does not answer") from None
        if message is _END:
            raise EOFError("the process has ended")
        return message

    def stop(self) -> None:
        """End it, and the processes that it has started."""
        self._outbox.put(_END)
        pid, self._pid = self._pid, None
        if pid and hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
        if self._child:
            self._child.kill()
            self._child.wait()
        elif pid:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)  # It may not be in its group.
                os.waitpid(pid, 0)

    def _spawn(self, serve: Serve) -> tuple[Any, Any]:
        from subprocess import PIPE

        self._child = start_child(__name__, "_spawned", os.getpid(), stdin=PIPE, stdout=PIPE)
        self._pid = self._child.pid
        self.send(serve)
        return self._child.stdin, self._child.stdout

    def _copy(self, serve: Serve) -> tuple[IO[bytes], IO[bytes]]:
        (theirs_in, ours_out), (ours_in, theirs_out), parent = _pipe(), _pipe(), os.getpid()
        if not hasattr(os, "fork"):
            Thread(target=_talk, args=(serve, theirs_in, theirs_out), daemon=True).start()
            return ours_out, ours_in
        self._pid = os.fork()
        if not self._pid:
            try:
                os.setpgid(0, 0)
                ours_out.close()
                ours_in.close()
                signal.set_wakeup_fd(-1)  # Its signals are not the parent's.
                gc.freeze()  # Nor should it spend time on the parent's objects.
                _detach(parent)
                _talk(serve, theirs_in, theirs_out)
            finally:
                os._exit(0)
        theirs_in.close()
        theirs_out.close()
        return ours_out, ours_in

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (message := self._outbox.get()) is not _END:
                send_pickled(pipe, message)

    def _read(self, pipe: IO[bytes]) -> None:
        with suppress(Exception), pipe:  # A child may end in the middle of a message.
            while True:
                self._inbox.put(pickle.load(pipe))
        self._inbox.put(_END)


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reader, writer = os.pipe()
    return open(reader, "rb"), open(writer, "wb")


def send_pickled(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _spawned(parent: int) -> None:
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        _detach(parent)
        _talk(pickle.load(requests), requests, replies)


def _talk(serve: Serve, requests: IO[bytes], replies: IO[bytes]) -> None:
    with suppress(EOFError, OSError), requests, replies:
        send_pickled(replies, None)  # It has started.
        serve(partial(pickle.load, requests), partial(send_pickled, replies))


def _detach(parent: int) -> None:
    """Give up the standard streams and, on Linux, end with the parent even if that is killed."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in 0, 1, 2:
        os.dup2(nowhere, stream)
    sys.stdin, sys.stdout, sys.stderr = (
        open(nowhere, mode, encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
        for mode in "rww"
    )
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(0)
