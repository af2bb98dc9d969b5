"""Decoding of text files."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf
from pathlib import Path

lazy from charset_normalizer import from_bytes

from srmgen.errors import SrmgenError

LEGACY_ENCODING = "cp1252"
ENCODINGS = ["utf_8", "utf_16", LEGACY_ENCODING]
DOCUMENT_SIGNATURES = ("%PDF", "{\\rtf")


@dataclass(frozen=True)
class DecodedText:
    """The content of a text file, and whether its encoding is a Unicode one."""

    text: str  # with "\n" line endings
    is_unicode: bool


def decode_text(path: Path, content: bytes) -> DecodedText:
    """Decode `content` with the first valid encoding of ENCODINGS. `path` is used in error messages."""
    # The library's scoring counts maths symbols as noise. A one-character sample and an infinite
    # threshold disable it, so the result is the first of ENCODINGS in which `content` is valid.
    match = from_bytes(
        content, steps=1, chunk_size=1, threshold=inf, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)) or text.startswith(DOCUMENT_SIGNATURES):
        raise SrmgenError(
            f"{path} is neither plain text (UTF-8, UTF-16 or Windows-1252) nor XLSX. "
            "Save it as CSV UTF-8, text or XLSX."
        )
    return DecodedText(io.StringIO(text, newline=None).read(), match.encoding != LEGACY_ENCODING)


def format_encoding_warning(path: Path, samples: Iterable[str]) -> str:
    """Return the warning that `path` is not Unicode, quoting the first non-ASCII string in `samples`."""
    example = next((f", which gives {sample[:60]!r}" for sample in samples if not sample.isascii()), "")
    return (
        f"{path} is not Unicode, so it was read as Windows-1252{example}. "
        "If that is misspelled, save the file as UTF-8 or XLSX."
    )
