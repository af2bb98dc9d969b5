"""Time `srmgen grade` and `srmgen scan` on simulated classes: python -m tools.benchmarks.grading [STUDENTS]

STUDENTS is the size of the classes in which each student has a personal paper. Each command runs once.
CPU time is summed over all processes, and memory is the peak resident size of the largest. Reading them
needs Linux or macOS.
"""

import csv
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PIL import Image

from srmgen.answers.formatting.keys import format_answer_text
from srmgen.catalog.rosters.reader import Student
from srmgen.export.bubble_sheets.geometry import lay_out_paper
from srmgen.export.bubble_sheets.grid_width import choose_grid_width
from srmgen.export.bubble_sheets.printing import build_bubble_sheets
from srmgen.generation.composer import compose_set
from srmgen.grading.model import get_parts_by_label
from srmgen.storage.set_file import serialize_set
from tools.sheet_simulator import Pen, SimulatedSheet, draw_response, render_page

PERSONAL_PAPER_COUNT, VERSION_COUNT = 20, 4
PROBLEM_COUNTS = frozendict({"polynomial.fit": 35, "srm-mock": None})
NO_FEEDBACK, PAGES, PAGES_AND_PDFS = ("--no-feedback",), ("--feedback", "html"), ()
# By the size of a class on `VERSION_COUNT` papers. Feedback for 10,000 students would take gigabytes.
OPTIONS_BY_STUDENT_COUNT = frozendict(
    {200: (PAGES_AND_PDFS,), 1_000: (NO_FEEDBACK, PAGES), 10_000: (NO_FEEDBACK,)}
)
MAX_REGRADED_STUDENTS = 1_000
SCAN_PAGE_COUNTS, SCAN_DPI = (30, 300), 150
# On Linux a process inherits the peak memory of its parent, so a small one starts the command.
LAUNCHER_SCRIPT = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "srmgen", *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def print_measurement(description, *arguments):
    """Run srmgen with `arguments`, and print its wall-clock time, CPU time, memory and `description`."""
    start = time.perf_counter()
    child = subprocess.run(
        [sys.executable, "-c", LAUNCHER_SCRIPT, *arguments], capture_output=True, text=True
    )
    seconds = time.perf_counter() - start
    assert child.returncode == 0, child.stderr
    cpu_seconds, megabytes = map(float, child.stdout.split())
    print(f"{seconds:6.1f} s {cpu_seconds:6.1f} s of CPU {megabytes:5.0f} MB  {description}", flush=True)


def simulate_response(part, answer_texts, ability, rng):
    """Return the key of `part` with probability `ability`; otherwise a mistake, a blank or a guess.

    `answer_texts` has the key and then the value of each mistake.
    """
    if rng.random() < ability:
        return answer_texts[0]
    outcome = rng.random()
    if outcome < 0.4 and part.mistakes:
        return rng.choice(answer_texts[1:])
    if outcome < 0.55:
        return ""
    if part.options:
        return rng.choice(part.options).letter
    entry_count = len(part.exact) if isinstance(part.exact, list) else 1
    return ", ".join(f"{rng.uniform(-50, 50):.2f}" for _ in range(entry_count))


def write_class_sheet(path, papers, student_count):
    """Write to `path` the simulated responses of `student_count` students, cycling through `papers`."""
    rng = random.Random(1)
    parts_by_paper = {
        paper.id: [
            (
                part,
                [format_answer_text(replace(part, exact=source.exact)) for source in (part, *part.mistakes)],
            )
            for part in get_parts_by_label(paper).values()
        ]
        for paper in papers
    }
    labels = dict.fromkeys(label for paper in papers for label in get_parts_by_label(paper))
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["student", "paper", *labels])
        writer.writeheader()
        for number in range(student_count):
            paper, ability = papers[number % len(papers)], rng.uniform(0.3, 0.95)
            responses = {
                part.label: simulate_response(part, answer_texts, ability, rng)
                for part, answer_texts in parts_by_paper[paper.id]
            }
            writer.writerow({"student": f"Student {number}", "paper": paper.id, **responses})


def benchmark_grading(name, student_count, paper_count, option_lists):
    """Time grading `student_count` students on `paper_count` papers of `name`, with each of `option_lists`.

    The last of them is timed again after one override.
    """
    problem_set = compose_set([name], count=PROBLEM_COUNTS[name], versions=paper_count)
    with tempfile.TemporaryDirectory() as directory:
        sheet_path, grades_directory = Path(directory, "class.csv"), Path(directory, "grades")
        Path(directory, "set.json").write_bytes(serialize_set(problem_set))
        write_class_sheet(sheet_path, problem_set.papers, student_count)
        for options in option_lists:
            shutil.rmtree(grades_directory, ignore_errors=True)
            description = " ".join(
                [f"{name}, {student_count:,} students on {paper_count} papers: grade", *options]
            )
            print_measurement(description, "grade", directory, sheet_path, *options)
        if student_count <= MAX_REGRADED_STUDENTS:
            label = problem_set.papers[0].problems[0].parts[0].label
            (grades_directory / "overrides.csv").write_text(f"student,part,points\nStudent 0,{label},0.5\n")
            print_measurement(f"{description}, after one override", "grade", directory, *options)


def simulate_pages(problem_set):
    """Yield a slightly skewed image of each page of the bubble sheets of `problem_set`, filled in."""
    rng, pdf = np.random.default_rng(1), build_bubble_sheets(problem_set)
    grid_width = choose_grid_width(problem_set)
    layouts = (layout for paper in problem_set.papers for layout in lay_out_paper(paper, grid_width))
    for index, layout in enumerate(layouts):
        sheet = SimulatedSheet(render_page(pdf, index, SCAN_DPI), SCAN_DPI, layout, Pen(), rng)
        for name, (field, _) in sheet.fields.items():
            sheet.enter(name, draw_response(field, rng))
        yield sheet.render().rotate(rng.uniform(-2, 2), Image.Resampling.BILINEAR, fillcolor=255)


def write_scan(directory, page_count):
    """Write to `directory` the set.json of `page_count` one-page sheets, and scan.pdf with a JPEG of each."""
    roster = [Student(f"Student {number}", str(1000 + number)) for number in range(page_count)]
    problem_set = compose_set(["srm-mock"], versions=VERSION_COUNT, roster=roster)
    Path(directory, "set.json").write_bytes(serialize_set(problem_set))
    first_page, *other_pages = simulate_pages(problem_set)
    assert len(other_pages) + 1 == page_count
    first_page.save(
        Path(directory, "scan.pdf"), save_all=True, append_images=other_pages, resolution=SCAN_DPI
    )


def benchmark_scanning(page_count):
    """Time scanning one PDF of `page_count` bubble sheets."""
    with tempfile.TemporaryDirectory() as directory:
        write_scan(directory, page_count)
        print_measurement(
            f"srm-mock, {page_count} pages: scan", "scan", directory, Path(directory, "scan.pdf")
        )


def main(personal_paper_count=PERSONAL_PAPER_COUNT):
    """Print every measurement. The classes with personal papers have `personal_paper_count` students."""
    for name in PROBLEM_COUNTS:
        benchmark_grading(
            name, personal_paper_count, personal_paper_count, (NO_FEEDBACK, PAGES, PAGES_AND_PDFS)
        )
    for student_count, option_lists in OPTIONS_BY_STUDENT_COUNT.items():
        benchmark_grading("polynomial.fit", student_count, VERSION_COUNT, option_lists)
    for page_count in SCAN_PAGE_COUNTS:
        benchmark_scanning(page_count)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
