"""Every benchmark, or the named groups:

python -m tools.benchmarks [commands] [large] [python] [kinds] [grading] [study] [web] [features]

Commands are timed as whole processes, in wall-clock time.
Memory is the peak resident size of the largest process; reading it needs Linux or macOS.
"""

import gc
import os
import random
import runpy
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from srmgen.export.formats import OUTPUT_FORMATS
lazy from srmgen import generate, judge
lazy from srmgen.catalog.registry import BUNDLED_REGISTRY
lazy from srmgen.generation.problems import draw_problem
lazy from srmgen.model.problem_spec import ProblemSpec

GENERATE_COMMAND = "generate polynomial.fit --force --out out"
COMMANDS = [
    "--help",
    "list",
    "show polynomial.fit --solution",
    f"{GENERATE_COMMAND} --count 1 --format md",
    *(f"{GENERATE_COMMAND} --count 35 --format {name}" for name in OUTPUT_FORMATS),
    f"{GENERATE_COMMAND} --count 35 --versions 10",
    f"{GENERATE_COMMAND} --count 1000 --format md",
    f"{GENERATE_COMMAND} --count 1000 --format moodle",
    *(f"generate srm-mock --force --out out --format {name}" for name in OUTPUT_FORMATS),
    "render out --format pdf",
    "solve small.csv 'y ~ poly(x, 2)'",
    "solve large.csv 'y ~ poly(x, 15)'",
    "check polynomial",
    "progress",
]
LARGE_COMMANDS = [
    f"{GENERATE_COMMAND} --count 350",
    f"{GENERATE_COMMAND} --count 35 --versions 100",
    *(f"{GENERATE_COMMAND} --count 10000 --format {name}" for name in ("md", "moodle")),
    "generate srm-mock --force --out out --versions 300",
]


def measure_process(arguments, directory, run_count):
    """Run Python with `arguments` in `directory` `run_count` times; return median time and peak memory."""
    durations = []
    for _ in range(run_count):
        start = time.perf_counter()
        child = subprocess.Popen([sys.executable, *arguments], cwd=directory, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        durations.append(time.perf_counter() - start)
        assert status == 0, arguments
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{statistics.median(durations):7.2f} s {megabytes:5.0f} MB"


def benchmark_commands(command_lines=COMMANDS, run_count=5):
    """Print the time and memory of each of `command_lines`, over `run_count` runs."""
    with tempfile.TemporaryDirectory() as directory:
        os.environ["SRMGEN_HOME"] = directory
        for name, row_count in (("small", 8), ("large", 3000)):
            rows = "".join(
                f"{random.randint(18, 80)},{random.uniform(20, 300):.3f}\n" for _ in range(row_count)
            )
            Path(directory, f"{name}.csv").write_text(f"x,y\n{rows}")
        print(measure_process(["-c", "import sympy"], directory, 5), " python -c 'import sympy'", flush=True)
        for command_line in command_lines:
            print(
                measure_process(["-m", "srmgen", *shlex.split(command_line)], directory, run_count),
                " srmgen",
                command_line,
                flush=True,
            )


def measure_seconds(function):
    """Return the wall-clock seconds that one call of `function` takes."""
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def benchmark_python_api():
    """Print the times of `srmgen.generate` and `srmgen.judge`."""
    generate("polynomial.fit", count=1)
    for name, count in (
        ("polynomial.fit", 35),
        ("polynomial.fit", 1000),
        ("polynomial.fit", 10_000),
        ("srm-mock", None),
    ):
        print(f"{measure_seconds(partial(generate, name, count)):7.2f} s  generate({name!r}, {count})")
    responses = [f"{random.randint(1, 999)}/{random.randint(1, 99)}" for _ in range(2000)]
    durations = [measure_seconds(partial(judge, response, "35/2")) for response in responses]
    print(f"{1000 * statistics.median(durations):7.3f} ms judge, median")


def benchmark_kinds():
    """Print the mean draw time of the median kind and of the 15 slowest kinds."""
    gc.freeze()

    def measure_draw_milliseconds(kind, level, style):
        draw_problem(ProblemSpec(kind, level, style, 0))
        gc.collect()  # Otherwise one kind's time includes a full collection.
        specs = [ProblemSpec(kind, level, style, random.getrandbits(40)) for _ in range(20)]
        return 1000 * measure_seconds(lambda: list(map(draw_problem, specs))) / len(specs)

    slowest_cases = sorted(
        max(
            (measure_draw_milliseconds(kind, level, style), kind, level, style)
            for level in (1, 2, 3)
            for style in ("free", "choice")
        )
        for kind in BUNDLED_REGISTRY.list_kind_ids()
    )
    median_milliseconds = slowest_cases[len(slowest_cases) // 2][0]
    print(f"{median_milliseconds:7.1f} ms a draw for the median kind, at its slowest level and style")
    for milliseconds, *case in slowest_cases[:-16:-1]:
        print(f"{milliseconds:7.1f} ms", *case)


def run_benchmark_module(name):
    """Run `tools.benchmarks.<name>` as a script, with its default arguments."""
    sys.argv[1:] = []
    runpy.run_module(f"tools.benchmarks.{name}", run_name="__main__")


GROUPS = frozendict(
    {
        "commands": benchmark_commands,
        "large": lambda: benchmark_commands(LARGE_COMMANDS, run_count=1),
        "python": benchmark_python_api,
        "kinds": benchmark_kinds,
        "grading": lambda: run_benchmark_module("grading"),
        "study": lambda: run_benchmark_module("study"),
        "web": lambda: run_benchmark_module("web"),
        "features": lambda: run_benchmark_module("features"),
    }
)

if __name__ == "__main__":
    for group in sys.argv[1:] or GROUPS:
        print(f"\n{group}", flush=True)
        GROUPS[group]()
