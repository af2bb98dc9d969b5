"""Convert a whole document: each <section> has its own footer and page numbers. Lengths are in twips."""

from io import BytesIO
from xml.etree.ElementTree import Element

from srmgen.render.writers.docx.blocks import BlockContext, convert_blocks
from srmgen.render.writers.docx.package import Package
from srmgen.render.writers.docx.paragraphs import Paragraph, convert_inline, list_child_nodes

BOOKMARK_PREFIX = "_SectionEnd"


def build_document(root: Element) -> bytes:
    """Return the .docx file for the <document> element `root`. Raise ValueError if its markup is invalid."""
    styles, sections = root.findtext("styles"), root.findall("section")
    if not styles or not sections:
        raise ValueError("<document> requires <styles> and at least one <section>")
    width, height, margin = (int(root.get(name, "")) for name in ("width", "height", "margin"))
    package = Package()
    context = BlockContext(package=package, text_width=width - 2 * margin)
    page_properties = (
        f'<w:pgSz w:w="{width}" w:h="{height}"/>'
        f'<w:pgMar w:top="{margin}" w:right="{margin}" w:bottom="{margin}" w:left="{margin}" '
        f'w:header="{margin // 2}" w:footer="{margin // 2}" w:gutter="0"/><w:pgNumType w:start="1"/>'
    )
    body = []
    for section in sections:
        bookmark_id = package.allocate_id()
        bookmark_name = f"{BOOKMARK_PREFIX}{bookmark_id}"
        # NUMPAGES counts all sections, and LibreOffice does not evaluate SECTIONPAGES.
        footer = _pop_footer(section, "NUMPAGES" if len(sections) == 1 else f"PAGEREF {bookmark_name}")
        start = "oddPage" if section.get("duplex") == "true" else "nextPage"
        properties = (
            f'<w:sectPr><w:footerReference w:type="default" r:id="{package.add_footer(footer)}"/>'
            f'<w:type w:val="{start}"/>{page_properties}</w:sectPr>'
        )
        blocks = convert_blocks(section, context)
        last = blocks.pop() if blocks else Paragraph(style=context.style)
        assert isinstance(last, Paragraph), "every table is followed by a paragraph"
        last.runs += (
            f'<w:bookmarkStart w:id="{bookmark_id}" w:name="{bookmark_name}"/>'
            f'<w:bookmarkEnd w:id="{bookmark_id}"/>'
        )
        is_last_section = section is sections[-1]
        last.section_properties = "" if is_last_section else properties
        body += [*(block.serialize() for block in blocks), last.serialize(), properties * is_last_section]
    return package.serialize(BytesIO("".join(body).encode()), styles=styles, title=root.get("title", ""))


def _pop_footer(section: Element, page_count_field: str) -> str:
    """Remove the <footer> of `section` and convert it, with `page_count_field` for each <page-count>."""
    footer = section.find("footer")
    if footer is None:
        return Paragraph(style="Footer").serialize()
    for element in footer.iter("page-count"):
        element.tag, element.text = "field", page_count_field
    section.remove(footer)
    return Paragraph(style="Footer", runs=convert_inline(list_child_nodes(footer))).serialize()
