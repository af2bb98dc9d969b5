"""Banks as people type them give the same result as a clean one, or a message that names the cause."""

import re

import pytest

from srmgen.catalog.bank_reader import read_bank
from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.errors import SrmgenError


@pytest.fixture
def read_text(tmp_path):
    def read_bank_text(text):
        path = tmp_path / "bank.toml"
        entry = "" if "[entry]" in text else '[[entry]]\nkind = "slr"'
        path.write_text(f'title = "Quiz"\n{text}\n{entry}', encoding="utf-8")
        return read_bank(path, BUNDLED_REGISTRY)

    return read_bank_text


def test_a_weight_needs_no_quotes_around_the_kind_id(read_text):
    bank = read_text("[weights]\nslr = 0.5\nglm.predict = 2\nmlr.partial-f = 3")
    assert bank.weights == {"slr": 0.5, "glm.predict": 2, "mlr.partial-f": 3}


def test_a_mix_target_may_have_a_percent_sign(read_text):
    bank = read_text('[mix]\nchained = "20%"\nmultistep = 12.5\nformula = 0\noutput = "0.5 %"')
    assert bank.mix == {"chained": 20, "multistep": 12.5, "formula": 0, "output": 0.5}


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("[mix]\nchained = 0.2", "mix: 'chained' is a percentage; got 0.2. For 20%, write chained = 20."),
        ("wording = “exam”", "line 2, column 11). Replace the curly quotes"),
        ('wording =\u00a0"exam"', "no-break"),
        ("wording = exam", "Put text in quotes."),
        ("distinct_kinds = True", "true and false in lowercase"),
        ("```toml", "Remove the ``` lines"),
        ("[weights]\nslr = 0,5", "decimal point"),
        ("[weights]\nslr = 2\nslr.intervals = 3", "id in [weights] needs quotes"),
        ("[[entry]]\nanswer = 2/3", "a fraction in quotes"),
        ("[[entry]]\nanswer = −3", "minus sign as a hyphen"),
        ('[paper]\nwording = "exam"', "paper: 'wording' belongs above the file's first [heading]."),
        ("[mix]\ndistinct_kinds = true", "mix: 'distinct_kinds' belongs above"),
        ('[[entry]]\nkind = "slr"\nexact = true', "entry 1: 'exact' belongs above"),
        ('[entry]\nkind = "slr"', "double brackets"),
        ('[[entry]]\npool = "slr"', "entry 1, pool: it must be a list in square brackets"),
    ],
)
def test_the_message_names_the_cause(read_text, text, expected_message):
    with pytest.raises(SrmgenError, match=re.escape(expected_message)):
        read_text(text)
