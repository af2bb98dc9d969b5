"""The manual's examples run.

A code block after a line that opens with `a/file.name` and ends in a colon is saved as that file.
Then each `$ srmgen ...` line and each other Python block is run, in order.
"""

import re
import shlex
from pathlib import Path

import pytest

from tests.cli.helpers import run_cli
from tools.kind_list import PAGE, render_kinds_page

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CODE_BLOCK = re.compile(r"(?:^`([\w./-]+\.\w+)`[^\n]*:\n\n)?^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "$ srmgen" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SRMGEN_HOME", str(tmp_path / "home"))
    for filename, language, text in CODE_BLOCK.findall(page.read_text(encoding="utf-8")):
        if filename:
            Path(filename).parent.mkdir(parents=True, exist_ok=True)
            Path(filename).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, {})
        for line in re.findall(r"^\$ srmgen (.*)", text, re.MULTILINE):
            result = run_cli(*shlex.split(line, comments=True))
            assert result.exit_code == 0, f"srmgen {line}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    text = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_list_of_kinds_is_current():
    assert PAGE.read_text(encoding="utf-8") == render_kinds_page(), "run: python -m tools.kind_list"
