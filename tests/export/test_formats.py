import subprocess
import sys

import pytest

from srmgen.export.directory import write_set
from srmgen.export.formats import OUTPUT_FORMATS, SingleFileFormat, choose_extension
from tests.export.sample_papers import build_sample_set, read_files


def test_importing_the_table_loads_no_implementation():
    script = "import sys, srmgen.export.formats; print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    prefixes = ("srmgen.render", "srmgen.export.lms", "jinja2", "typst", "sympy", "numpy", "matplotlib")
    assert [name for name in result.stdout.split() if name.startswith(prefixes)] == []


@pytest.mark.parametrize("format_name", OUTPUT_FORMATS)
def test_every_format_is_written_and_later_updated_without_being_requested(tmp_path, format_name):
    entry = OUTPUT_FORMATS[format_name]
    path = entry.path if isinstance(entry, SingleFileFormat) else f"student/problems.{entry.extension}"
    write_set(build_sample_set(), tmp_path, [format_name])
    previous_content = read_files(tmp_path)[path]
    write_set(build_sample_set(title="Final"), tmp_path, ["html"])
    assert read_files(tmp_path)[path] != previous_content


@pytest.mark.parametrize(
    ("format_name", "requested_names", "expected"),
    [("gfm", ["gfm", "pdf"], "md"), ("gfm", ["gfm", "md"], "gfm.md"), ("md", ["gfm", "md"], "md")],
)
def test_formats_that_share_an_extension_get_distinct_files(format_name, requested_names, expected):
    assert choose_extension(format_name, requested_names) == expected
