"""Render figures as grayscale SVG, and convert that to PNG or PDF with Typst."""

import io
from base64 import b64encode
from functools import lru_cache
from typing import Literal

from msgspec import msgpack
lazy from PIL import Image

from srmgen.figures import Figure, RasterImage
from srmgen.render.plots.panels import draw_figure
lazy from srmgen.render.pdf import convert_svg

type ImageFormat = Literal["svg", "png", "pdf", "jpg"]

PNG_DPI = 150


def choose_image_format(figure: Figure, plot_format: ImageFormat) -> ImageFormat:
    """Return the format of the raster image in `figure`, or `plot_format` if `figure` is a plot."""
    return figure.image.format if figure.image else plot_format


def render_figure_image(figure: Figure, format: ImageFormat) -> bytes:
    """Return `figure` as an image in `format`. Equal figures give identical bytes."""
    if not figure.image:
        svg = _draw_encoded_figure(msgpack.encode(figure))
        return svg.encode() if format == "svg" else _convert_plot(svg, format)
    if format == figure.image.format:
        return figure.image.content
    if format == "svg":
        return _wrap_in_svg(figure.image)
    image, output = Image.open(io.BytesIO(figure.image.content)), io.BytesIO()
    image.save(output, format, dpi=image.info["dpi"])
    return output.getvalue()


def encode_data_uri(image: RasterImage) -> str:
    """Return `image` as a data URI."""
    media_type = "image/jpeg" if image.format == "jpg" else "image/png"
    return f"data:{media_type};base64,{b64encode(image.content).decode()}"


def _wrap_in_svg(image: RasterImage) -> bytes:
    size = f'width="{image.width_inches * 72:.2f}pt" height="{image.height_inches * 72:.2f}pt"'
    element = f'<image {size} href="{encode_data_uri(image)}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{element}</svg>'.encode()


@lru_cache(maxsize=128)  # A paper, its solutions and its parts repeat the same figure.
def _draw_encoded_figure(encoded_figure: bytes) -> str:
    """A `Figure` holds lists, so its encoding is the cache key."""
    return draw_figure(msgpack.decode(encoded_figure, type=Figure))


@lru_cache(maxsize=128)
def _convert_plot(svg: str, format: ImageFormat) -> bytes:
    if format == "pdf":
        return convert_svg(svg, "pdf")
    output = io.BytesIO()
    image = Image.open(io.BytesIO(convert_svg(svg, "png", PNG_DPI))).convert("L")
    image.save(output, "png", dpi=(PNG_DPI, PNG_DPI))
    return output.getvalue()
