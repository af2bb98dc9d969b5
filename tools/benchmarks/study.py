"""Time the quiz through a pseudo-terminal: python -m tools.benchmarks.study [ANSWERS...]"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time

import pexpect

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.study.history.records import Answer
from srmgen.study.history.store import open_history
from srmgen.study.scheduler import format_idea_skill_name
from srmgen.study.selection import SECONDS_PER_DAY, list_idea_ids

RUN_COUNT = 15


def fill_history(answer_count):
    """Record `answer_count` answers over 180 days, across every kind and idea."""
    rng, start = random.Random(1), time.time() - 180 * SECONDS_PER_DAY
    kinds = BUNDLED_REGISTRY.list_kind_ids()
    ideas = {kind: list_idea_ids(kind, None) for kind in kinds if BUNDLED_REGISTRY.is_statements_kind(kind)}

    def build_review(index):
        kind, is_correct = rng.choice(kinds), rng.random() < 0.7
        answer = Answer(
            timestamp=start + 180 * SECONDS_PER_DAY * index / answer_count,
            kind=kind,
            code=f"{kind}:2F-7K3M9QXA1",
            part_id="answer",
            response="17.5",
            status="correct" if is_correct else "incorrect",
            credit=is_correct,
            is_counted=True,
            mistake_id=None if is_correct else f"mistake-{rng.randrange(3)}",
            feedback=""
            if is_correct
            else "A sentence of about the usual length, which says what went wrong here.",
        )
        names = [
            kind,
            *(
                format_idea_skill_name(kind, idea)
                for idea in rng.sample(ideas.get(kind, []), 3 * (kind in ideas))
            ),
        ]
        return answer, dict.fromkeys(names, "correct" if is_correct else "missed")

    with open_history() as history:
        history.record_reviews(map(build_review, range(answer_count)))


def measure_quiz(seed):
    """Return the seconds to the first question of `seed`, to its prompt, and from Enter to feedback."""
    start = time.perf_counter()
    quiz = pexpect.spawn(sys.executable, ["-m", "srmgen", "quiz", "--seed", str(seed)], encoding="utf-8")
    quiz.delaybeforesend = None
    quiz.expect(r"Type (one|every|yes|a|both|the) ")
    question_seconds = time.perf_counter() - start
    response = {"one": "a", "every": "a", "yes": "yes"}.get(quiz.match[1], "1.25")
    quiz.expect(r"1a?>")
    prompt_seconds = time.perf_counter() - start
    quiz.send(response)
    time.sleep(0.2)
    start = time.perf_counter()
    quiz.send("\r")
    quiz.expect("Correct|Incorrect|Imprecise|Unreadable")
    feedback_seconds = time.perf_counter() - start
    quiz.close(force=True)
    return question_seconds, prompt_seconds, feedback_seconds


def measure_progress_report():
    """Return the seconds that `srmgen progress` takes."""
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "srmgen", "progress"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main(answer_counts):
    """Print the timings for a history of each of `answer_counts`."""
    os.environ["TERM"] = "xterm"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    for answer_count in answer_counts:
        with tempfile.TemporaryDirectory() as history_directory:
            os.environ["SRMGEN_HOME"] = history_directory
            fill_history(answer_count)
            runs = [(*measure_quiz(seed), measure_progress_report()) for seed in range(RUN_COUNT)]
        print(f"{answer_count:,} answers on record (median and worst of {RUN_COUNT})")
        names = ("first question", "prompt ready", "feedback", "srmgen progress")
        for name, times in zip(names, zip(*runs, strict=True), strict=True):
            print(f"  {name:16}{1000 * statistics.median(times):5.0f} ms{1000 * max(times):6.0f} ms")


if __name__ == "__main__":
    main([int(answer_count) for answer_count in sys.argv[1:]] or [0, 50_000])
