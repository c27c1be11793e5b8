"""Runs one of our functions in a Python process of its own."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from ..model.errors import InputError
from .threads import after_fork

if TYPE_CHECKING:
    from subprocess import Popen

# It talks to the parent through the two functions that it is given: receive and send.
Serve = Callable[[Callable[[], Any], Callable[[Any], None]], None]
Job = Callable[..., Iterable[Any]]
_START_SECONDS = 60
_LONGEST_WAIT = 1 << 20  # seconds
_FROM_OUTSIDE = (1, 2, 9, 15)  # signals: HUP, INT, KILL and TERM


class ChildFailed(InputError):
    """It is the fault of the process, and not of what it was given."""

    def __init__(self, what: str, *_: object) -> None:
        remedy = "the file is not at fault, so try again, or install fastsearch afresh"
        super().__init__(f"a second process {what}; {remedy}")
        self.args = (what,)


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


class Child:
    """A process that exchanges messages with us, and can be stopped whatever it is doing.

    It is a new Python, to which `serve` is pickled. With `copy` it is a fork, so `serve` may hold
    anything. Where there is no fork that is only a thread, which can be left but not stopped.
    It raises ChildFailed if it cannot start.
    """

    def __init__(self, serve: Serve, copy: bool = False) -> None:
        from multiprocessing.connection import Pipe

        self._pid: int | None = None
        self._process: Popen[bytes] | None = None
        (self._channel, theirs), (watched, self._lifeline) = Pipe(), Pipe(duplex=False)
        _children.add(self)
        try:
            if copy and not hasattr(os, "fork"):
                Thread(target=_talk, args=(serve, theirs), daemon=True).start()
            else:
                with theirs, watched:
                    (self._fork if copy else self._spawn)(serve, theirs, watched)
            if failure := self.receive(_START_SECONDS):
                raise failure
        except BaseException as error:
            self.stop()
            if isinstance(error, OSError | EOFError):
                raise ChildFailed(f"could not be started ({error})") from None
            raise

    def send(self, message: object) -> None:
        with suppress(OSError):  # If it has ended, `receive` says so.
            self._channel.send(message)

    def receive(self, seconds: float) -> Any:
        """Raises TimeoutError, or EOFError if the child has ended."""
        with suppress(EOFError, OSError):
            if self._channel.poll(min(seconds, _LONGEST_WAIT)):
                return self._channel.recv()
            seconds = -1
        raise TimeoutError("it does not answer") if seconds < 0 else EOFError("it has ended")

    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def was_killed(self) -> bool:
        """Of one that has ended: whether that came from outside, and not from what it was given."""
        return self._process is not None and -self._process.wait() in _FROM_OUTSIDE

    def stop(self) -> None:
        """End it, and the processes that it has started."""
        pid, self._pid = self._pid, None
        if pid and hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
        if self._process:
            self._process.kill()
            self._process.wait()
        elif pid:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)  # It may not be in its group.
                os.waitpid(pid, 0)
        self._let_go()

    def _let_go(self) -> None:
        self._pid = None
        self._channel.close()
        self._lifeline.close()

    def _spawn(self, serve: Serve, theirs: Any, watched: Any) -> None:
        handles = theirs.fileno(), watched.fileno()
        passing: dict[str, Any] = {"pass_fds": handles}
        if sys.platform == "win32":
            os.set_handle_inheritable(handles[0], True)
            passing = {"close_fds": False}
        env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # Its threads' buffers are large.
        self._process = start_child(__name__, "_spawned", *handles, env=env, **passing)
        self._pid = self._process.pid
        self.send(serve)

    def _fork(self, serve: Serve, theirs: Any, watched: Any) -> None:
        if pid := os.fork():
            self._pid = pid
            return
        try:
            os.setpgid(0, 0)
            signal.set_wakeup_fd(-1)  # Its signals are not the parent's.
            gc.freeze()  # Nor should it spend time on the parent's objects.
            _give_up_streams()
            _end_with(watched.fileno())
            _talk(serve, theirs)
        finally:
            os._exit(0)


def answers_of(
    job: Job, *arguments: Any, seconds: float, memory: int | None = None
) -> Iterator[Any]:
    """What `job(*arguments)` yields in a child, which is kept for the next job of that kind.

    It may take so many `seconds` for each answer, and so many more bytes of `memory`. Past those,
    or if the job ends its process, this raises EOFError. The child's own failures are ChildFailed.
    """
    child = _idle_child(job) or Child(partial(_work, job))
    try:
        child.send((arguments, memory))
        while (answer := child.receive(seconds)) is not StopIteration:
            if isinstance(answer, ChildFailed):
                raise answer
            yield answer
    except BaseException as error:
        was_killed = isinstance(error, EOFError) and child.was_killed()
        child.stop()
        if was_killed:
            raise ChildFailed("was killed, perhaps as the machine is short of memory") from None
        if isinstance(error, TimeoutError):
            raise EOFError from None
        raise
    _idle.setdefault(job, []).append(child)


def _idle_child(job: Job) -> Child | None:
    with suppress(LookupError):
        while not (child := _idle[job].pop()).is_running():
            child.stop()
        return child
    return None


def _work(job: Job, receive: Callable[[], Any], send: Callable[[Any], None]) -> None:
    """It runs ahead of its parent by as much as the channel holds."""
    while True:
        arguments, memory = receive()
        try:
            with _at_most(memory):
                for answer in job(*arguments):
                    send(answer)
        except MemoryError:
            return
        except Exception as error:
            send(ChildFailed(f"failed ({type(error).__name__}: {error})"))
        send(StopIteration)


@contextmanager
def _at_most(memory: int | None) -> Iterator[None]:
    """On top of what is in use, which with some allocators is 1 GiB from the start."""
    if memory is None or sys.platform != "linux":  # Other systems do not count mapped memory.
        yield
        return
    import resource

    limits = resource.getrlimit(resource.RLIMIT_DATA)
    with open("/proc/self/status") as status:
        memory += sum(int(line.split()[1]) << 10 for line in status if line.startswith("VmData"))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (min(memory, limits[0] % (1 << 63)), limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, limits)


def _spawned(handle: int, lifeline: int) -> None:
    from multiprocessing import connection

    _end_with(lifeline)
    channel = getattr(connection, "PipeConnection", connection.Connection)(handle)
    try:
        serve = channel.recv()
    except Exception as error:
        channel.send(ChildFailed(f"could not be started ({type(error).__name__}: {error})"))
    else:
        _talk(serve, channel)


def _talk(serve: Serve, channel: Any) -> None:
    with suppress(EOFError, OSError), channel:
        channel.send(None)  # It has started.
        serve(channel.recv, channel.send)


def _give_up_streams() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in 0, 1, 2:
        os.dup2(nowhere, stream)
    sys.stdin, sys.stdout, sys.stderr = (
        open(nowhere, mode, encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
        for mode in "rww"
    )


def _end_with(lifeline: int) -> None:
    """Have Linux kill this process group when the parent's end of a pipe closes.

    Unlike PR_SET_PDEATHSIG, this does not go by the thread that started it. Elsewhere a child ends
    when it next uses its channel.
    """
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _forget_children() -> None:
    """After a fork. They are the parent's, and must end when it does."""
    for child in _children:
        child._let_go()
    _idle.clear()


def _stop_children() -> None:
    for child in list(_children):
        child.stop()


_children: WeakSet[Child] = WeakSet()
_idle: dict[Job, list[Child]] = {}
atexit.register(_stop_children)
after_fork(_forget_children)
