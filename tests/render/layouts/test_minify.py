from srmgen.render.layouts.minify import find_selector_names, minify_css, minify_html


def test_minifying_html_leaves_text_alone():
    html = '<td style="text-align:right"><mspace width="1em"/><pre class="a b">x="1" \n&lt;/td&gt;</pre></td>'
    assert (
        minify_html(html) == '<td align=right><mspace width="1em"/><pre class="a b">x="1" \n&lt;/td&gt;</pre>'
    )


def test_minifying_css_drops_only_the_selectors_that_cannot_match():
    css = '/* c */ p, ul { a: b; }\np[x="a: b"] > :nth-child(odd) { c: d; }\n@media print { .b { e: f; } }'
    names = find_selector_names('<p class="a">')
    assert minify_css(css, names) == 'p{a:b}p[x="a: b"]>:nth-child(odd){c:d}'
