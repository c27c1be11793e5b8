"""Turns Ctrl-C, SIGTERM and SIGHUP into one prompt KeyboardInterrupt, so that we can tidy."""

import os
import signal
import threading
import time

_SIGNALS = (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM))


def handle_signals() -> None:
    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    if hasattr(signal, "pthread_kill"):
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
        threading.Thread(target=_insist, args=(reader, threading.get_ident()), daemon=True).start()


def _interrupt(*_: object) -> None:
    for number in _SIGNALS:
        signal.signal(number, lambda *_: None)  # A second one must not cut the tidying short.
    raise KeyboardInterrupt


def _insist(wakeups: int, main: int) -> None:
    """A signal that falls between two reads of a pipe, or on another thread, wakes nobody."""
    while (number := os.read(wakeups, 1)[0]) not in _SIGNALS:
        pass
    while signal.getsignal(number) is _interrupt:
        signal.pthread_kill(main, number)
        time.sleep(0.05)
