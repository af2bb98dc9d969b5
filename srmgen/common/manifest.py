"""The record of the files that srmgen wrote in an output directory, by which later edits are detected."""

from pathlib import Path
from typing import Annotated
from zlib import crc32

import msgspec

MANIFEST_FILE = ".written.json"

# A path with forward slashes that cannot leave its directory, even if a manifest or journal was edited.
type RelativePath = Annotated[str, msgspec.Meta(pattern=r"^(?!/)(?!(.*/)?\.\.(/|$))[^\\:\0\n]+$")]


class Manifest(msgspec.Struct, omit_defaults=True):
    """The contents of `MANIFEST_FILE`. The field names are a stored format."""

    checksums: dict[RelativePath, int] = {}  # of each generated file, as it was written
    sheet: str = ""  # in a grades directory: the path of the responses
    students: set[str] = set()  # in a grades directory: the students who responded
    # In a grades directory: a digest of what each feedback file was rendered from.
    source_digests: dict[RelativePath, str] = {}


def read_manifest(directory: Path) -> Manifest:
    """Return the manifest of `directory`. Without a readable one, every file counts as the user's."""
    try:
        return msgspec.json.decode((directory / MANIFEST_FILE).read_bytes(), type=Manifest)
    except FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError:
        return Manifest()


def compute_checksum(path: Path) -> int:
    """Return the CRC-32 of the file at `path`."""
    return crc32(path.read_bytes())
