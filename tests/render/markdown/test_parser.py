import string

from hypothesis import given, settings
from hypothesis import strategies as st

from srmgen.render.markdown.parser import escape_markdown, tokenize_markdown


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(string.punctuation + "a1 é李", min_size=1).filter(str.strip))
def test_escaped_text_round_trips(text):
    opening, inline, _ = tokenize_markdown(escape_markdown(text))
    assert opening.type == "paragraph_open"
    assert [(child.type, child.content) for child in inline.children] == [("text", " ".join(text.split()))]
