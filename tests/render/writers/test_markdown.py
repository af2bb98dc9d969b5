import pytest

from srmgen.render.markdown.parser import tokenize_markdown
from srmgen.render.writers.markdown import GitHubWriter
from tests.render.sample_notation import NOTATION


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (r"So $\hat{y}_i + \hat{y}_j$.", r"So $`\hat{y}_i + \hat{y}_j`$."),
        ("$$\na \\\\\nb\n$$\n\nc", "```math\na \\\\\nb\n```\n\nc"),
        ("> $$\n> a\n> $$", "> ```math\n> a\n> ```"),
        (r"It costs \$5.", r"It costs \$5."),
        (r"\$5 or $x$", "<span>$</span>5 or $`x`$"),
        ("`fit$coef$x`\n\n```\na$b$\n```", "`fit$coef$x`\n\n```\na$b$\n```"),
    ],
)
def test_github_math_uses_code_delimiters(markdown, expected):
    assert GitHubWriter("x").render_markdown(markdown) == expected


def test_github_writer_and_parser_find_the_same_formulas():
    inline = [child for token in tokenize_markdown(NOTATION) for child in token.children or ()]
    output = GitHubWriter("x").render_markdown(NOTATION)
    assert output.count("$`") == sum(child.type == "math_inline" for child in inline)
    assert output.count("```math") == sum(token.type == "math_block" for token in tokenize_markdown(NOTATION))
