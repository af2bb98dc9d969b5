import pytest

from srmgen.render.writers.html_fragments import Dialect, write_html

DIALECT = Dialect(render_math=lambda tex, display: f"[{tex}|{display}]", format_image_attributes=repr)


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("a\nb  \n*c* <i>", "<p>a\nb<br />\n<em>c</em> &lt;i&gt;</p>"),
        ("- `a`\n- $x$", "<ul>\n<li><code>a</code></li>\n<li>[x|False]</li>\n</ul>"),
        ("$$\nx\n$$\n\n    a<b", "[x|True]\n<pre>a&lt;b\n</pre>"),
        ("![alt](image.png)", '<p><a href="image.png">alt</a></p>'),
    ],
)
def test_each_token_type_is_rendered(markdown, expected):
    assert write_html(markdown, None, DIALECT) == expected


def test_numeric_cells_are_padded_and_other_cells_keep_their_declared_alignment():
    html = write_html("| x | y |\n|---|:-:|\n| 3 | a |\n| 2.25 | b |", None, DIALECT)
    assert '<td style="text-align:right">3<span style="padding-left:1.25em"></span></td>' in html
    assert '<td style="text-align:center">a</td>' in html
