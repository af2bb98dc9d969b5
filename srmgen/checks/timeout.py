"""The CPU time limit on one draw (rule `draws.time`)."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class DrawTimeoutError(BaseException):
    """A draw exceeded its time limit. A `BaseException`, so that `except Exception` does not catch it."""


@contextmanager
def limit_cpu_time(seconds: float) -> Iterator[None]:
    """Raise `DrawTimeoutError` if the block uses more than `seconds` of CPU time.

    CPU time does not depend on system load. On Windows and outside the main thread, the block is not
    interrupted and the error is raised when it ends.
    """
    start_time = time.process_time()
    with _interrupt_on_timeout(seconds):
        yield
    if time.process_time() - start_time > seconds:
        raise DrawTimeoutError


@contextmanager
def _interrupt_on_timeout(seconds: float) -> Iterator[None]:
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def raise_timeout(*_: object) -> None:
        raise DrawTimeoutError

    previous_handler = signal.signal(signal.SIGVTALRM, raise_timeout)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous_handler)
