import re
import subprocess
import sys

from tests.checks.demo_kind import write_kind
from tests.cli.helpers import run_cli


def run_check(*arguments):
    return run_cli("check", *arguments)


def test_a_pass_reports_links_and_exemptions(tmp_path):
    write_kind(tmp_path, {'["SRM"]': '["SRM"]\n[exempt]\n"varies.repeats" = "It is small."'})
    result = run_check("demo", "--kinds", tmp_path, "--draws", 1)
    assert result.exit_code == 0
    assert re.match(r"ok   demo.total: 9 problems, 1[2-5] links\n", result.stdout)
    assert "  exempt from varies.repeats: It is small." in result.stdout


def test_a_failure_names_the_kind_the_rule_and_a_code(tmp_path):
    write_kind(tmp_path, {"Add them.": "$1x$"})
    result = run_check("demo.total", "--kinds", tmp_path, "--draws", 1)
    assert result.exit_code == 1
    for expected in ("FAIL demo.total", "clean.coefficient (9 draws)", "srmgen show demo.total:1F-"):
        assert expected in result.stdout


def test_an_unknown_name_is_a_usage_error():
    result = run_check("polynomal")
    assert result.exit_code == 2
    assert "Did you mean 'polynomial'?" in result.stderr


BANK = """
title = "Quiz"

[[entry]]
kind = "demo.total"
given = { a = 40, b = 12 }

[[entry]]
question = "What is the mean of 3 and 8?"
answer = 5.5
solution = 'It is $(3 + 8)/2 = @$.'
"""


def test_a_banks_pinned_and_custom_questions_are_checked(tmp_path):
    write_kind(tmp_path)
    bank = tmp_path / "quiz.toml"
    bank.write_text(BANK.replace("@", "5.5"), encoding="utf-8")
    assert "0 failed; 2 problems, 3 links" in run_check(bank, "--kinds", tmp_path).stdout
    bank.write_text(BANK.replace("@", "6.5"), encoding="utf-8")
    result = run_check(bank, "--kinds", tmp_path)
    assert result.exit_code == 1
    assert "arithmetic.link: problem 2: (3 + 8)/2 = 6.5 is false" in result.stdout


def test_importing_the_command_does_not_load_the_registry_or_the_checks():
    script = "import sys, srmgen.cli.check; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"srmgen.catalog.registry", "srmgen.checks.runner", "sympy", "jinja2"} & set(modules)
