"""Loading the image files that custom questions embed."""

import io
import math
import re
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

lazy from PIL import Image, ImageOps

from srmgen.errors import SrmgenError, format_name_suggestion
from srmgen.figures import Figure, RasterImage

MAX_FILE_BYTES = 10_000_000
MAX_PIXELS = 25_000_000
MAX_BANK_IMAGE_BYTES = 50_000_000  # the stored size of all images of one bank
MIN_DPI, MAX_DPI = 96, 300  # An image is printed at a resolution in this range.
JPEG_QUALITY = 90
_URL_OR_ABSOLUTE_PATH = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|/")


class PrintSize(NamedTuple):
    """The largest size at which an image is printed, in inches."""

    width: float
    height: float


BLOCK_SIZE = PrintSize(5.8, 3.6)
OPTION_SIZE = PrintSize(3.2, 1.5)  # Five options fit on one page with their question.


class ImageLoader:
    """Loads the images under `bank_directory`, each file once."""

    def __init__(self, bank_directory: Path) -> None:
        self._bank_directory = bank_directory.resolve()
        self._images: dict[tuple[Path, PrintSize], RasterImage] = {}

    def load_figure(self, reference: str, max_size: PrintSize) -> tuple[str, Figure]:
        """Return a figure name and a figure for the relative path `reference`, scaled to fit `max_size`.

        The name depends only on the file's content and `max_size`, because a file name could reveal a key.
        """
        try:
            cache_key = self._resolve_path(reference), max_size
            if cache_key not in self._images:
                self._images[cache_key] = _read_image(*cache_key)
        except (SrmgenError, OSError, ValueError) as error:
            raise SrmgenError(f"the image '{reference[:200]}' cannot be used: {error}") from error
        if sum(len(image.content) for image in self._images.values()) > MAX_BANK_IMAGE_BYTES:
            raise SrmgenError(f"the images of one bank may total {MAX_BANK_IMAGE_BYTES // 10**6} MB.")
        image = self._images[cache_key]
        return f"image-{image.digest}", Figure([], image=image)

    def _resolve_path(self, reference: str) -> Path:
        relative_path = reference.strip().replace("\\", "/")
        # Checked before any file access, because resolving a UNC path contacts its host.
        if any(map(_URL_OR_ABSOLUTE_PATH.match, (relative_path, unquote(relative_path).replace("\\", "/")))):
            raise SrmgenError("it must be a path relative to the bank, not a URL or an absolute path.")
        path = self._bank_directory / relative_path
        if not path.exists():  # A Markdown editor writes a space as %20.
            path = self._bank_directory / unquote(relative_path)
        path = path.resolve()
        if not path.is_relative_to(self._bank_directory):
            raise SrmgenError(f"it is outside the bank's directory, {self._bank_directory}. Copy it there.")
        if not path.is_file():
            suggestion = format_name_suggestion(path.name, [other.name for other in path.parent.glob("*")])
            raise SrmgenError(f"there is no file {path}.{suggestion}")
        return path


def _read_image(path: Path, max_size: PrintSize) -> RasterImage:
    """Re-encode the file at `path`: upright, opaque, 8-bit, at most MAX_DPI, and without its metadata."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise SrmgenError(f"it is larger than {MAX_FILE_BYTES // 10**6} MB.")
    content = path.read_bytes()
    source = _open_image(content)
    is_png = source.format == "PNG"
    declared_dpi = float(source.info.get("dpi", (MIN_DPI,))[0])
    image = _flatten_to_rgb(ImageOps.exif_transpose(source))
    dpi = max(
        round(min(declared_dpi, MAX_DPI)) if declared_dpi > MIN_DPI else MIN_DPI,
        math.ceil(image.width / max_size.width),
        math.ceil(image.height / max_size.height),
    )
    if dpi > MAX_DPI:
        image = ImageOps.scale(image, max(MAX_DPI / dpi, 1 / min(image.size)), Image.Resampling.LANCZOS)
        dpi = MAX_DPI
    output = io.BytesIO()
    image.save(output, "PNG" if is_png else "JPEG", dpi=(dpi, dpi), quality=JPEG_QUALITY)
    return RasterImage(
        digest=sha256(content + repr(tuple(max_size)).encode()).hexdigest()[:16],
        format="png" if is_png else "jpg",
        width_inches=round(image.width / dpi, 3),
        height_inches=round(image.height / dpi, 3),
        content=output.getvalue(),
    )


def _open_image(content: bytes) -> Image.Image:
    """Parse the header of the PNG or JPEG file `content`, and reject more than MAX_PIXELS."""
    size_error = SrmgenError(f"it has more than {MAX_PIXELS // 10**6} million pixels.")
    try:
        image = Image.open(io.BytesIO(content), formats=("PNG", "JPEG"))
    except Image.UnidentifiedImageError:
        raise SrmgenError("it is not a PNG or JPEG file. Save it as one.") from None
    except Image.DecompressionBombError:
        raise size_error from None
    if image.width * image.height > MAX_PIXELS:
        raise size_error
    return image


def _flatten_to_rgb(image: Image.Image) -> Image.Image:
    """Return `image` composited on white, as a new RGB image that has no metadata."""
    if image.mode == "I;16":  # `convert` would clip 16-bit gray levels instead of scaling them.
        image = image.point(lambda level: level / 256)
    foreground, background = image.convert("RGBA"), Image.new("RGB", image.size, "white")
    background.paste(foreground, mask=foreground)
    return background
