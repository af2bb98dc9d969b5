"""A joined Word file equals the file that is built from the same sections at once."""

import io
from base64 import b64encode
from html import escape
from xml.etree.ElementTree import fromstring

from PIL import Image

from srmgen.render.writers.docx.joining import join_documents
from srmgen.render.writers.docx.sections import build_document

TAG_LIKE_TEXT = escape(
    '<w:numId w:val="7"/> <a:blip r:embed="rId9"/> PAGEREF _SectionEnd8 <w:sectPr> NUMPAGES '
)


def format_image(gray):
    content = io.BytesIO()
    Image.new("L", (4, 4), gray).save(content, "png", dpi=(72, 72))
    return f'<image alt="{TAG_LIKE_TEXT}">{b64encode(content.getvalue()).decode()}</image>'


def format_section(number):
    return (
        f'<section duplex="true"><footer>{TAG_LIKE_TEXT}<page-count/></footer><p>{TAG_LIKE_TEXT}</p>'
        f'{format_image(0)}<list start="{number}"><item>one</item></list><list><item>bullet</item></list>'
        f"{format_image(number)}<table><tr><td>{number}</td></tr></table></section>"
    )


def build_file(sections, title):
    attributes = f'width="12240" height="15840" margin="1300" title="{title}"'
    styles = escape('<w:style w:styleId="BodyText"/>')
    return build_document(
        fromstring(f"<document {attributes}><styles>{styles}</styles>{sections}</document>")
    )


def test_joining_renumbers_images_lists_footers_and_bookmarks_and_leaves_text_alone(tmp_path):
    sections = [format_section(1), format_section(2) + format_section(3), format_section(4)]
    sources = [tmp_path / f"{index}.docx" for index in range(len(sections))]
    for source, section in zip(sources, sections, strict=True):
        source.write_bytes(build_file(section, "One paper"))
    join_documents(sources, tmp_path / "all.docx", title="All papers")
    assert (tmp_path / "all.docx").read_bytes() == build_file("".join(sections), "All papers")
