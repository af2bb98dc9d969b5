import subprocess

import pytest

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.export.directory import write_set
from srmgen.generation.composer import compose_set
from tests.export.sample_papers import extract_pdf_pages
from tests.sampled_topics import mark_unsampled


def compose_one_per_kind(kinds, **options):
    return compose_set(kinds, count=len(kinds), seed="print", **options)


@pytest.mark.parametrize("topic", mark_unsampled(BUNDLED_REGISTRY.list_topics()))
def test_every_kind_renders_to_pdf(tmp_path, topic):
    problem_set = compose_one_per_kind(BUNDLED_REGISTRY.find_kind_ids(topic))
    write_set(problem_set, tmp_path, ["pdf"])
    solutions = "".join(extract_pdf_pages((tmp_path / "instructor/solutions.pdf").read_bytes()))
    assert [problem.kind for problem in problem_set.problems if problem.code not in solutions] == []


def test_the_key_fits_12_parts_with_their_mistakes_on_each_page(tmp_path):
    write_set(compose_set(["polynomial.fit"], count=35, seed="print", level=3), tmp_path, ["pdf"])
    assert len(extract_pdf_pages((tmp_path / "instructor/key.pdf").read_bytes())) <= 6  # 70 parts


@pytest.mark.external
@pytest.mark.parametrize("style", ["free", "choice"])
def test_every_kind_compiles_with_pdflatex(tmp_path, style):
    write_set(compose_one_per_kind(BUNDLED_REGISTRY.list_kind_ids(), style=style), tmp_path, ["tex"])
    for file in ("student/problems.tex", "instructor/solutions.tex", "instructor/key.tex"):
        path = tmp_path / file
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", path.name]
        run = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace")
        assert run.returncode == 0, run.stdout[-2000:]
