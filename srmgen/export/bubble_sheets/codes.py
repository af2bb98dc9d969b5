"""The text of a bubble sheet's corner codes. It holds no seed, key or student name."""

import re
from typing import NamedTuple

from srmgen.export.bubble_sheets.geometry import LAYOUT_VERSION

_CODE_PATTERN = re.compile(
    r"SG(\d{1,3})\.([0-3])\.([\w-]+)\.(\d{1,6})\.([\w-]+)\.([1-9]\d{0,5})\.(\d{1,2})\.([0-9A-F]{4})"
    r"(?:\.([0-9A-F]{1,5}))?",
    re.ASCII,
)
# An id format is written as a hexadecimal number, whose bits after a leading 1 are set for the letters.
_ID_FORMAT_TO_BITS, _BITS_TO_ID_FORMAT = str.maketrans("9A", "01"), str.maketrans("01", "9A")


class PageCode(NamedTuple):
    """The identity of one printed page."""

    set_id: str
    revision: int
    paper_id: str
    page_number: int  # 1-based
    grid_width: int
    layout_digest: str
    id_format: str = ""
    layout_version: int = LAYOUT_VERSION


def format_corner_code(code: PageCode, corner_index: int) -> str:
    """Return the text of the QR code at `corner_index` of CODE_ORIGINS on the page `code`."""
    text = ".".join(map(str, (f"SG{code.layout_version}", corner_index, *code[:-2])))
    return (
        f"{text}.{int('1' + code.id_format.translate(_ID_FORMAT_TO_BITS), 2):X}" if code.id_format else text
    )


def parse_corner_code(text: str) -> tuple[PageCode, int] | None:
    """Return the page and corner index that `text` encodes, or None if it is not a corner code."""
    if not (match := _CODE_PATTERN.fullmatch(text)):
        return None
    version, corner_index, set_id, revision, paper_id, page_number, grid_width, digest, id_bits = (
        match.groups("1")
    )
    id_format = f"{int(id_bits, 16):b}"[1:].translate(_BITS_TO_ID_FORMAT)
    code = PageCode(
        set_id, int(revision), paper_id, int(page_number), int(grid_width), digest, id_format, int(version)
    )
    return code, int(corner_index)
