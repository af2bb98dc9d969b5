"""Listing the pages of scan files, and decoding one page as a grayscale image."""

import hashlib
import math
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps
lazy import pypdfium2

from srmgen.errors import SrmgenError

MAX_PAGES = 5_000
MAX_PIXELS = 80_000_000
# An image is reduced by the largest integer factor that leaves its long side at least this many pixels.
MIN_LONG_SIDE = 1_500
PDF_LONG_SIDE = 1_750  # 150 dpi on A4
BILEVEL_INFO_KEY = "is_bilevel"  # in `Image.info`: whether the page was scanned in black and white
IMAGE_FORMATS = ("PNG", "JPEG", "TIFF")
SCAN_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".heic", ".heif")
_HEIC_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif", b"ftypmsf")
# Pillow's decoders have no common exception type for corrupt data.
_DECODING_ERRORS = (OSError, ValueError, SyntaxError, EOFError, TypeError, LookupError, RuntimeError)


class PageSource(NamedTuple):
    """The page at the zero-based `index` of the file `path`."""

    path: Path
    index_in_file: int
    is_pdf: bool
    name: str  # for messages, such as "batch.pdf, page 3"
    key: str  # derived from the file's content, so it survives a rename


def _describe_pixel_limit(name: object) -> str:
    return f"{name} has over {MAX_PIXELS:,} pixels on a page. Scan it at 300 dpi."


@contextmanager
def _translate_decoding_errors(name: object) -> Iterator[None]:
    """Convert a decoder's exception to a SrmgenError about the file or page `name`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError as error:
        raise SrmgenError(_describe_pixel_limit(name)) from error
    except Image.UnidentifiedImageError as error:
        raise SrmgenError(f"{name} is damaged, or is not a PDF, PNG, JPEG or TIFF file.") from error
    except _DECODING_ERRORS as error:
        raise SrmgenError(f"{name} could not be decoded: {str(error).rstrip('.')}.") from error


def _list_files(path: Path) -> list[Path]:
    """Return `path`, or the scan files under it if it is a directory. Hidden files are skipped."""
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in SCAN_SUFFIXES
        and file.is_file()
        and not any(name.startswith(".") for name in file.relative_to(path).parts)
    )
    if not files:
        raise SrmgenError(f"{path} holds no PDF, PNG, JPEG or TIFF file.")
    return files


def _count_pages(path: Path) -> tuple[int, bool]:
    """Return the page count of `path` and whether it is a PDF, without decoding any pixels."""
    with path.open("rb") as file:
        signature = file.read(1024)
    if signature[4:11] in _HEIC_BRANDS:
        raise SrmgenError(
            f"{path} is a HEIC photograph, which srmgen cannot read. Export it as JPEG; on an iPhone, "
            "choose Settings > Camera > Formats > Most Compatible."
        )
    with _translate_decoding_errors(path):
        if b"%PDF-" in signature:
            with closing(pypdfium2.PdfDocument(path)) as document:
                return len(document), True
        with Image.open(path, formats=IMAGE_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise SrmgenError(_describe_pixel_limit(path))
            # The other frames of a phone's JPEG are previews and depth maps.
            return (getattr(image, "n_frames", 1) if image.format == "TIFF" else 1), False


def list_pages(paths: Sequence[Path]) -> list[PageSource]:
    """Return the pages of the files and directories `paths`. Raise SrmgenError if one is over a limit."""
    files = {file.resolve(): file for path in paths for file in _list_files(path)}
    page_counts, total_count = {}, 0
    for file in files.values():
        page_counts[file] = _count_pages(file)
        total_count += page_counts[file][0]
        if total_count > MAX_PAGES:
            raise SrmgenError(f"The scans have over {MAX_PAGES:,} pages. Scan them in several batches.")
    sources: list[PageSource] = []
    copy_counts: Counter[str] = Counter()
    for file, (page_count, is_pdf) in page_counts.items():
        with file.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        copy_counts[digest] += 1
        for index in range(page_count):
            key = hashlib.sha256(f"{digest} {copy_counts[digest]} {index}".encode()).hexdigest()[:10]
            name = str(file).encode(errors="replace").decode()
            name += f", page {index + 1}" if page_count > 1 else ""
            sources.append(PageSource(file, index, is_pdf, name, key))
    return sources


def _convert_to_grayscale(image: Image.Image) -> Image.Image:
    """Return `image` with 8 bits a pixel, on a white background if it has transparency."""
    if image.mode.startswith(("I", "F")):  # `convert` would clip these modes, not scale them.
        pixels = np.asarray(image, dtype=np.float32)
        return Image.fromarray((pixels * (255 / max(float(pixels.max()), 1))).astype(np.uint8))
    if image.has_transparency_data:
        luminance, alpha = image.convert("RGBA").convert("LA").split()
        return Image.composite(luminance, Image.new("L", image.size, 255), alpha)
    return image.convert("L")


def _decode_image(image: Image.Image, source: PageSource, zoom: int) -> Image.Image:
    """Return the opened `image` of `source` in grayscale, reduced to `zoom` times MIN_LONG_SIDE or more."""
    if image.width * image.height > MAX_PIXELS:
        raise SrmgenError(_describe_pixel_limit(source.name))
    min_long_side = zoom * MIN_LONG_SIDE
    factor = max(1, max(image.size) // min_long_side)
    image.draft("L", (max(1, image.width // factor), max(1, image.height // factor)))
    grayscale = _convert_to_grayscale(image)
    grayscale.info[BILEVEL_INFO_KEY] = grayscale.getcolors(2) is not None
    return grayscale.reduce(max(1, max(grayscale.size) // min_long_side))


def _load_pdf_page(source: PageSource, zoom: int) -> Image.Image:
    with closing(pypdfium2.PdfDocument(source.path)) as document:
        page = document[source.index_in_file]
        images = list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
        if any(math.prod(image.get_px_size()) > MAX_PIXELS for image in images):
            raise SrmgenError(_describe_pixel_limit(source.name))
        item_count = pypdfium2.raw.FPDFPage_CountObjects(page) + pypdfium2.raw.FPDFPage_GetAnnotCount(page)
        # A scanner's page is usually one JPEG, which decodes at a reduced size far faster than it renders.
        if (
            item_count == len(images) == 1
            and images[0].level == 0
            and images[0].get_filters() == ["DCTDecode"]
        ):
            with Image.open(BytesIO(images[0].get_data()), formats=["JPEG"]) as jpeg:
                if jpeg.mode != "CMYK":
                    return _decode_image(jpeg, source, zoom)
        scale = zoom * PDF_LONG_SIDE / max(page.get_size())
        rendered = page.render(scale, grayscale=True).to_pil().convert("L")
        rendered.info[BILEVEL_INFO_KEY] = any(image.get_metadata().bits_per_pixel == 1 for image in images)
        return rendered


def load_page_image(source: PageSource, zoom: int = 1) -> Image.Image:
    """Return the page `source` at about `zoom` times 150 dpi, or raise SrmgenError."""
    with _translate_decoding_errors(source.name):
        if source.is_pdf:
            return _load_pdf_page(source, zoom)
        with Image.open(source.path, formats=IMAGE_FORMATS) as image:
            image.seek(source.index_in_file)
            return _decode_image(image, source, zoom)


def create_thumbnail(image: Image.Image, long_side: int) -> Image.Image:
    """Return `image` scaled to at most `long_side` pixels."""
    reduced = image.reduce(max(1, max(image.size) // long_side))
    return ImageOps.contain(reduced, (long_side, long_side)) if min(reduced.size) > 8 else reduced
