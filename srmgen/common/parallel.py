"""A parallel `map` over a pool of worker processes."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal
lazy from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
lazy from multiprocessing import get_context, parent_process

from srmgen.errors import SrmgenError

MAX_WORKERS = 32

# The fork start method avoids re-importing modules, but can deadlock if another thread was started first.
may_fork = sys.platform == "linux"
# The spawn start method re-imports `__main__`. Only the CLI entry point is known to be import-safe, so
# `may_spawn` defaults to False.
may_spawn = False


def map_in_parallel[Item, Result](
    function: Callable[[Item], Result],
    items: Sequence[Item],
    *,
    use_processes: bool = True,
    max_tasks_per_worker: int = 10**9,
    chunk_size: int = 1,
) -> Iterator[Result]:
    """Yield `function(item)` for each of `items`, in order.

    `function`, `items` and the results must be picklable. The calls run in this process if `use_processes` is
    false or no start method is safe. The pool is replaced after about `max_tasks_per_worker` items per
    worker, which releases accumulated memory. Each `chunk_size` consecutive items go to one worker.
    """
    worker_count = min(os.process_cpu_count() or 1, len(items), MAX_WORKERS) if use_processes else 1
    start_method = _choose_start_method() if worker_count > 1 else None
    if start_method is None:
        yield from map(function, items)
        return
    for start in range(0, len(items), max_tasks_per_worker * worker_count):
        with _ignore_repeated_interrupts():
            pool = ProcessPoolExecutor(worker_count, get_context(start_method), _initialize_worker)
            try:
                pool_items = items[start : start + max_tasks_per_worker * worker_count]
                yield from pool.map(function, pool_items, chunksize=chunk_size)
            except BrokenExecutor as error:
                raise SrmgenError("A worker process was stopped, perhaps for lack of memory.") from error
            finally:
                pool.shutdown(cancel_futures=True)


@contextmanager
def _ignore_repeated_interrupts() -> Iterator[None]:
    """Ignore every SIGINT after the first. A second would abort the pool's shutdown and hang the process."""

    def handle_interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        raise KeyboardInterrupt

    previous_handler = signal.signal(signal.SIGINT, handle_interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)


def _initialize_worker() -> None:
    """Make this worker ignore SIGINT, which the parent reports, and exit when the parent exits."""

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _choose_start_method() -> Literal["fork", "spawn"] | None:
    """Return a safe multiprocessing start method, or None if there is none."""
    if parent_process() or threading.current_thread() is not threading.main_thread():
        return None
    if may_fork and threading.active_count() == 1:
        return "fork"
    return "spawn" if may_spawn else None
