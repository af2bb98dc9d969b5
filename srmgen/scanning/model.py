"""What was read from each scanned page, as it is stored beside the class sheet."""

from typing import NamedTuple

from msgspec import Struct

STATE_FORMAT_VERSION = 1
STUDENT_HEADING, ID_HEADING, PAPER_HEADING = "student", "id", "paper"

type Cells = dict[str, str]  # a row of the class sheet, by heading


class FieldReading(Struct, omit_defaults=True):
    """The `value` of one field, or the `reason` why it has none. `crop` is a JPEG of a doubtful field."""

    heading: str  # of its column in the class sheet
    value: str = ""
    reason: str = ""
    crop: bytes = b""
    is_endpoint: bool = False  # one of the two grids of an interval


class Owner(NamedTuple):
    """The student to whom the instructor assigned a page. Either field may be empty."""

    name: str
    id: str


class ScannedPage(Struct, kw_only=True, omit_defaults=True):
    """One page of a scan file. It is a readable bubble sheet if it has a `paper_id`."""

    key: str
    name: str  # the file and the page within it
    error: str = ""  # why the page was not used; empty for a blank page
    has_no_code: bool = False
    crop: bytes = b""  # a JPEG of the name area, or of the whole page if it was not used
    paper_id: str = ""
    page_number: int = 0
    page_count: int = 0
    is_bilevel: bool = False  # scanned in black and white
    identity: FieldReading | None = None  # the id grid, or the bubble for a borrowed sheet
    readings: list[FieldReading] = []
    # The instructor's edits of the class sheet.
    owner: Owner | None = None
    corrections: Cells = {}
    is_discarded: bool = False


class WrittenRow(Struct):
    """The `cells` that were last written for the pages with `page_keys`. Any difference is a correction."""

    cells: Cells
    page_keys: list[str]
    is_assigned: bool


class ScanState(Struct, kw_only=True):
    """All the pages that have been scanned into one class sheet."""

    format: int = STATE_FORMAT_VERSION
    set_id: str
    revision: int
    pages: dict[str, ScannedPage] = {}  # by key
    written_rows: dict[str, WrittenRow] = {}  # by the ROW_KEY_HEADING cell


class Issue(NamedTuple):
    """Something to review: its `reason`, the `heading` of its pending cell, and the evidence."""

    reason: str
    heading: str = ""
    page_name: str = ""
    crops: tuple[bytes, ...] = ()


class SheetRow(NamedTuple):
    """The `cells` that `pages` give. A row that is not assigned to a student holds one page."""

    cells: Cells
    pages: list[ScannedPage]
    issues: list[Issue]
    is_assigned: bool = True
