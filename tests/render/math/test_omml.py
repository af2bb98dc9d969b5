import re
from xml.etree.ElementTree import fromstring

import pytest

from srmgen.errors import SrmgenError
from srmgen.render.math.omml import convert_to_omml


def format_tree(element):
    """Return `element` as `tag(children)`, with a property as `name=value` and a run as its text."""
    tag = element.tag.rpartition("}")[2]
    if element.get("{m}val") is not None:
        return f"{tag}={element.get('{m}val')}"
    children = " ".join(filter(None, map(format_tree, element)))
    if tag == "t":
        return element.text.replace("\u200b", "")
    if tag == "r":
        return children if "".join(element.itertext()) != "\u200b" else ""
    return tag if tag in ("nor", "b", "i") else children if tag.endswith("Pr") else f"{tag}({children})"


def convert_to_tree(tex, display=False):
    return format_tree(fromstring(f'<x xmlns:m="m" xmlns:w="w">{convert_to_omml(tex, display)}</x>')[0])


PARENTHESES = "begChr=( endChr=)"


# The expected children and their order are those of the complex types in ECMA-376's shared-math.xsd.
@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\frac{a}{2}", "f(num(a) den(2))"),
        (r"\binom{n}{k}", f"d({PARENTHESES} e(f(type=noBar num(n) den(k))))"),
        (r"\sqrt{x}", "rad(degHide=1 deg() e(x))"),
        (r"\sqrt[3]{x}", "rad(deg(3) e(x))"),
        ("x_i^2", "sSubSup(e(x) sub(i) sup(2))"),
        ("x^*", "sSup(e(x) sup(nor ∗))"),
        (r"\hat\beta_0", "sSub(e(acc(chr=\u0302 e(β))) sub(0))"),
        (r"\bar x", "acc(chr=\u0305 e(x))"),
        (r"\overline{xy}", "bar(pos=top e(x y))"),
        (r"\underbrace{a}_c", "limLow(e(groupChr(chr=⏟ pos=bot vertJc=top e(a))) lim(c))"),
        (r"\sum_{i}^n a b + c", "nary(chr=∑ subHide=0 supHide=0 sub(i) sup(n) e(a b)) + c"),
        (r"\prod (a-b)", f"nary(chr=∏ subHide=1 supHide=1 sub() sup() e(d({PARENTHESES} e(a − b))))"),
        (r"\int^1 x", "nary(chr=∫ limLoc=subSup subHide=1 supHide=0 sub() sup(1) e(x))"),
        ("(a+b)^2", f"sSup(e(d({PARENTHESES} e(a + b))) sup(2))"),
        ("(0,1]", "d(begChr=( endChr=] e(0 , 1))"),
        ("(a|b)", f"d({PARENTHESES} e(a nor | b))"),
        ("|a|+|b|", "d(begChr=| endChr=| e(a)) + d(begChr=| endChr=| e(b))"),
        ("a)", "a nor )"),
        (r"\left.a\right|_0", "sSub(e(d(begChr= endChr=| e(a))) sub(0))"),
        (r"2\ln(x)", f"2 func(fName(nor ln) e(d({PARENTHESES} e(x))))"),
        (r"\max_k p", "func(fName(sSub(e(nor max) sub(k))) e(p))"),
        (r"\mathbf{X}\boldsymbol\beta", "scr=roman sty=b X scr=roman sty=bi β"),
        (r"\mathbb{R}\ell\mathrm{d}", "scr=double-struck sty=p R ℓ sty=p d"),
        (r"a<b\quad\textbf{A\&B}", "a < b nor \u2003 nor b A&B"),
        ("1{,}200.5", "1,200.5"),
        (r"\boxed{1}\phantom{0}", "borderBox(e(1)) phant(show=0 e(0))"),
    ],
)
def test_notation_becomes_the_matching_object(tex, expected):
    assert convert_to_tree(tex) == f"oMath({expected})"


def test_an_equation_chain_is_aligned_at_its_relations():
    assert convert_to_tree(r"\begin{aligned} a &= b \\ &= c \end{aligned}", display=True) == (
        "oMathPara(oMath(m(plcHide=1 cGpRule=3 cGp=60 mcs(mc(count=1 mcJc=right) mc(count=1 mcJc=left)) "
        "mr(e(a) e(= b)) mr(e() e(= c)))))"
    )


def test_a_short_row_of_cases_is_padded():
    tree = convert_to_tree(r"\begin{cases} a & b \\ c \end{cases}")
    assert tree.startswith("oMath(d(begChr={ endChr= e(m(")
    assert "mr(e(a) e(b)) mr(e(c) e())" in tree


@pytest.mark.parametrize("tex", ["{}^2", r"\sum", r"\frac{}{}", "()"])
def test_no_visible_argument_is_empty(tex):
    assert not re.search(r"<m:(e|num|den)></m:\1>", convert_to_omml(tex, False))


def test_unsupported_notation_names_the_formula():
    with pytest.raises(SrmgenError, match=r"sideset.*Word files do not support"):
        convert_to_omml(r"\sideset{_a}{^b}\sum x", False)
