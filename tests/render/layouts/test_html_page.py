import json
import re
import shutil
import subprocess

import pytest

from srmgen.catalog.registry import KindRegistry
from srmgen.errors import SrmgenError
from srmgen.model.part import Part
from srmgen.model.problems import Problem
from srmgen.render.layouts.html_page import render_html_fragment, render_html_page
from srmgen.render.layouts.notebook import render_problems_html
from tests.render.sample_figures import FIGURES
from tests.render.sample_markdown import SOLUTION


def test_a_page_is_one_offline_file():
    body = render_html_fragment(SOLUTION + "\n![Logo](logo.png)", FIGURES)
    page = render_html_page(body, title="Quiz")
    assert all(source.startswith("data:") for source in re.findall(r'(?:src="|src: url\()(.{5})', page))
    assert 'alt="A fit with its band"' in page and "font/woff2" in page
    assert "font/woff2" not in render_html_page("<p>No maths.</p>", title="Quiz")


def test_text_is_escaped():
    page = render_html_page(
        render_html_fragment('<script>x</script> << 1 >> ![" onload="x](figure:tree)', FIGURES),
        title="</title><b>",
    )
    assert not any(markup in page for markup in ("<script>", "<b>", '" onload'))
    assert "&lt;&lt; 1 &gt;&gt;" in page


def test_a_missing_figure_is_named():
    with pytest.raises(SrmgenError, match="no figure named 'lost'"):
        render_html_fragment("![a](figure:lost)")


def test_a_long_formula_may_break_only_outside_brackets():
    segments = render_html_fragment(r"$y = (10 + 20)^2 + \frac{30 + 40}{50} - 60$").split("<wbr>")
    assert [re.sub("<.*?>", "", segment) for segment in segments] == ["y", "=(10+20)2", "+30+4050", "−60"]


def test_aligned_equations_become_a_grid_of_sides():
    html = render_html_fragment("$$\n\\begin{aligned} a &= 1 \\\\ &= 2 \\end{aligned}\n$$")
    assert [re.sub("<.*?>", "", side) for side in html.split("<div>")[1:]] == ["a", "=1", "", "=2"]


def test_the_stylesheet_and_layout_can_be_overridden(tmp_path):
    (tmp_path / "layouts").mkdir()
    (tmp_path / "layouts" / "page.css").write_text("p { color: teal }")
    (tmp_path / "layouts" / "page.html.j2").write_text("<< title >>|<< stylesheet >>|<< body_html | safe >>")
    assert (
        render_html_page("<p>", title="T", registry=KindRegistry(templates_directory=tmp_path))
        == "T|p { color: teal }|<p>"
    )


def test_a_notebook_collapses_the_solution():
    part = Part(id="a", label="1", type="count", exact="3", prompt="How many?")
    html = render_problems_html([Problem(kind="a.b", question="Stem.", method="Three.", parts=[part])])
    outside, collapsed = html.split("<details>")
    assert "How many?" in outside and "Three." not in outside and "Three." in collapsed


MEASUREMENT_SCRIPT = """<script>
addEventListener("load", async () => {
  await document.fonts.ready;
  const box = element => element.getBoundingClientRect();
  const all = query => [...document.querySelectorAll(query)];
  const point = cell => {
    const text = cell.querySelector("mn").firstChild, range = new Range();
    range.setStart(text, 0);
    range.setEnd(text, (text.data + ".").indexOf("."));
    return box(range).right;
  };
  const matrix = document.querySelector("mtable");
  parent.postMessage(JSON.stringify({
    font: [...document.fonts].map(font => font.status),
    overflow: document.documentElement.scrollWidth - innerWidth,
    scrolling: all(".formula").filter(formula => formula.scrollWidth > formula.clientWidth + 2).length,
    bracket: box(matrix.previousElementSibling).height / box(matrix).height,
    points: all("tbody td:nth-child(3)").map(point),
    imageWidth: document.querySelector("img").naturalWidth,
  }), "*");
});
</script>"""


@pytest.mark.external
def test_a_page_on_a_phone_in_chromium(tmp_path):
    page = render_html_page(render_html_fragment(SOLUTION, FIGURES) + MEASUREMENT_SCRIPT, title="Quiz")
    (tmp_path / "page.html").write_text(page, encoding="utf-8")
    # Chromium has no window as narrow as a phone, so an iframe sets the viewport width.
    phone = tmp_path / "phone.html"
    phone.write_text(
        "<script>onmessage = e => document.title = e.data</script>"
        '<iframe src="page.html" width="360" height="3000"></iframe>'
    )
    options = [
        "--headless",
        "--no-sandbox",
        "--virtual-time-budget=5000",
        f"--user-data-dir={tmp_path / 'profile'}",
    ]
    command = [shutil.which("chromium") or "google-chrome", *options, "--dump-dom", phone.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    measurements = json.loads(re.search("<title>(.*)</title>", dom)[1])
    assert measurements["font"] == ["loaded"] and measurements["imageWidth"] > 0
    assert measurements["overflow"] <= 0 and measurements["scrolling"] == 0
    assert measurements["bracket"] > 0.85
    assert max(measurements["points"]) - min(measurements["points"]) < 1
