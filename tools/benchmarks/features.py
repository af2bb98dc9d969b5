"""Time editing, exports, lessons, solve, check and serve: python -m tools.benchmarks.features

Each command runs once, as a whole process. The columns are those of `measure_process`.
"""

import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tools.benchmarks.__main__ import measure_process
lazy from tools.benchmarks.study import fill_history
lazy from tools.benchmarks.web import add_question_records

ROW_COUNTS = (8, 3000, 30_000)
PAPER_COUNTS = (1, 30)
ANSWER_COUNT = 50_000
MODEL_ARGUMENTS = (
    "'loss ~ age + log(income)'",
    "'lapse ~ age + income' --family binomial",
    "'claims ~ age + offset(log(exposure))' --family poisson",
)
COMMANDS = (
    *(
        command
        for count in PAPER_COUNTS
        for command in (
            f"generate mas-i-mock --versions {count} --format md --out papers-{count}",
            f"edit papers-{count} --redraw 3",
            *(f"render papers-{count} --format {name}" for name in ("docx", "tex", "canvas", "bubble")),
        )
    ),
    *(
        f"{command} {output}"
        for command in ("learn glm", "formulas mas-i")
        for output in ("", "--force --out page.html", "--force --out page.pdf")
    ),
    *(f"solve rows-{count}.csv {arguments}" for count in ROW_COUNTS for arguments in MODEL_ARGUMENTS),
    "check markov.build",
    "check survival",
    "progress",
    "review",
    "review --json",
)


def write_policy_table(path, row_count):
    """Write a CSV file of `row_count` simulated policies to `path`."""
    rng, lines = random.Random(1), ["age,income,exposure,loss,lapse,claims"]
    for index in range(row_count):
        age, income, exposure = rng.randint(18, 80), rng.uniform(20, 300), rng.uniform(0.1, 1)
        loss = rng.gauss(50 + 2 * age + 0.3 * income, 20)
        claim_count = rng.binomialvariate(10, exposure * age / 300)
        lines.append(f"{age},{income:.2f},{exposure:.3f},{loss:.2f},{index % 2},{claim_count}")
    path.write_text("\n".join(lines))


def measure_server_start():
    """Return the seconds until `srmgen serve` prints its address, and until its first page arrives."""
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "srmgen", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            address_seconds = time.perf_counter() - start
            with build_opener(ProxyHandler({})).open(url, timeout=60) as response:
                response.read()
            return address_seconds, time.perf_counter() - start
        finally:
            server.terminate()


def main():
    """Print the time and memory of each of `COMMANDS`, with `ANSWER_COUNT` answers in the history."""
    with tempfile.TemporaryDirectory() as directory:
        os.environ["SRMGEN_HOME"] = directory
        # On Linux a child's peak memory starts at its parent's, so another process fills the history.
        subprocess.run([sys.executable, "-m", "tools.benchmarks.features", "fill-history"], check=True)
        for row_count in ROW_COUNTS:
            write_policy_table(Path(directory, f"rows-{row_count}.csv"), row_count)
        for command in COMMANDS:
            result = measure_process(["-m", "srmgen", *shlex.split(command)], directory, 1)
            print(result, " srmgen", command, flush=True)
        for seconds, event in zip(measure_server_start(), ("address", "first page"), strict=True):
            print(f"{seconds:7.2f} s           srmgen serve, until the {event}")


if __name__ == "__main__":
    if sys.argv[1:] == ["fill-history"]:
        fill_history(ANSWER_COUNT)
        add_question_records()
    else:
        main()
