import subprocess
import sys

from srmgen.model.part import Mistake, Part
from srmgen.model.problems import Layout, Paper, Problem, ProblemSet
from srmgen.storage.set_file import serialize_set
from tests.render.math.test_font_subset import read_embedded_font


def test_each_page_has_the_glyphs_and_styles_of_its_question_solution_and_diagnosis(tmp_path):
    mistake = Mistake("m", "5", "You used $\\tilde\\mu$.\n\n> Take care.")
    part = Part(id="a", label="1", type="count", exact="3", mistakes=[mistake])
    problem = Problem(kind="own", question=r"Find $\bar x$.", method=r"Use $\hat\beta$.", parts=[part])
    problem_set = ProblemSet(title="T", seed="1", layout=Layout(), papers=[Paper(id="A", problems=[problem])])
    (tmp_path / "set.json").write_bytes(serialize_set(problem_set))
    (tmp_path / "class.csv").write_text("student,paper,1\nAnn,A,3\nBob,A,5\n")
    command = [sys.executable, "-m", "srmgen", "grade", tmp_path, tmp_path / "class.csv"]
    subprocess.run(command, check=True, capture_output=True)
    pages = [path.read_text("utf-8") for path in sorted(tmp_path.rglob("feedback/*.html"))]
    for page, expected in zip(pages, ["¯𝑥ˆ𝛽", "¯𝑥ˆ𝛽˜𝜇"], strict=True):
        assert set(map(ord, expected)) <= read_embedded_font(page).getBestCmap().keys()
        assert len(page.encode()) < 8_000 and "thead" not in page
    assert "blockquote{" in pages[1]
