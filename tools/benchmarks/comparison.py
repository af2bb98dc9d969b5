"""Compare this checkout with another: python -m tools.benchmarks.comparison OTHER_CHECKOUT [RUNS]

The two alternate on each job, with a new seed for each pair of runs, because a machine's speed drifts.
The other checkout's dependencies must be installed; release 0.1.0 needs matplotlib.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

CHECKOUT = Path(__file__).parents[2]
RUN_COUNT = 5
JOBS = (
    "polynomial.fit --count 1 --format md",
    "polynomial.fit --count 35 --format html",
    "polynomial.fit --count 35",
    "polynomial.fit --count 35 --versions 10",
    "polynomial.fit --count 1000 --format md",
    "polynomial.fit --count 1000 --format moodle",
    "srm-mock --versions 30",
    "srm-mock --versions 30 --format html",
)


def measure_job(checkout, job, seed):
    """Return the seconds and peak megabytes of `srmgen generate` from `checkout`, with `job` and `seed`."""
    command = [sys.executable, "-m", "srmgen", "generate", *shlex.split(job), "--seed", str(seed)]
    with tempfile.TemporaryDirectory() as directory:
        start = time.perf_counter()
        child = subprocess.Popen(
            command,
            cwd=directory,
            env=os.environ | {"PYTHONPATH": str(checkout)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, (checkout, job)
        return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main(other_checkout, run_count=RUN_COUNT):
    """Print the median time and memory of each job in `other_checkout` and here, over `run_count` runs."""
    checkouts = [Path(other_checkout).resolve(), CHECKOUT]
    for job in JOBS:
        pairs = [[measure_job(path, job, seed) for path in checkouts] for seed in range(int(run_count))]
        for runs in zip(*pairs, strict=True):
            seconds, megabytes = map(median, zip(*runs, strict=True))
            print(f"{seconds:6.2f} s {megabytes:4.0f} MB", end="   ")
        speedup = median(other[0] / own[0] for other, own in pairs)
        print(f"{speedup:4.2f} times as fast: {job}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
