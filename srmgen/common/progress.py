"""Progress reports from the stages of a long job."""

from collections.abc import Callable, Iterable, Iterator, Sequence

type ProgressCallback = Callable[[int, int], None]  # takes the completed count and the total count
type ProgressFactory = Callable[[str], ProgressCallback]  # takes the label of a stage that is starting


def ignore_progress(completed_count: int, total_count: int) -> None:
    """Discard `completed_count` and `total_count`. This is the default `ProgressCallback`."""


def track_progress[Item](items: Sequence[Item], progress: ProgressCallback) -> Iterator[Item]:
    """Yield `items`, and report each one to `progress` once the caller has processed it."""
    for completed_count, item in enumerate(items, 1):
        yield item
        progress(completed_count, len(items))


def collect_results[Result](
    results: Iterable[Result], total_count: int, progress: ProgressCallback
) -> list[Result]:
    """Return the `total_count` lazily computed `results`, and report each one to `progress`."""
    collected = []
    for result in results:
        collected.append(result)
        progress(len(collected), total_count)
    return collected
