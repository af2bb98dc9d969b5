"""Simulated handwriting on bubble sheets, and simulated scans and photographs of them."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
import pypdfium2
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from srmgen.export.bubble_sheets import geometry
from srmgen.export.bubble_sheets.geometry import BubbleGroup, Field, FieldType, PageLayout, Point

MM_PER_INCH = 25.4
SHAPES = ("fill", "scribble", "part", "tick", "cross")


def render_page(pdf: bytes, index: int, dpi: int) -> Image.Image:
    """Return the page at `index` of `pdf` in grayscale at `dpi`."""
    return pypdfium2.PdfDocument(pdf)[index].render(dpi / 72, grayscale=True).to_pil().convert("L")


@dataclass
class Pen:
    """A writer's usual `shape` of mark, its `darkness` from 0 to 1, and its stroke `width` in millimeters."""

    shape: str = "fill"
    darkness: float = 0.85
    width: float = 0.45


class SimulatedSheet:
    """The `blank` image at `dpi` of the page `layout`, on which `pen` writes with jitter from `rng`."""

    def __init__(
        self, blank: Image.Image, dpi: int, layout: PageLayout, pen: Pen, rng: np.random.Generator
    ) -> None:
        self.pen, self._blank, self._rng, self._scale = pen, blank, rng, dpi / MM_PER_INCH
        self._ink = Image.new("L", blank.size, 255)
        self._draw = ImageDraw.Draw(self._ink)
        frame_origin = (
            np.array(blank.size) / self._scale - (geometry.FRAME_WIDTH, geometry.FRAME_HEIGHT)
        ) / 2
        self.fields = {
            f"{field.label} {field.caption}".strip(): (field, frame_origin + panel.origin)
            for panel in layout
            for field in panel.fields
        }

    def _draw_stroke(self, center: np.ndarray, points: list[Point], tone: int, width: float) -> None:
        vertices = (center + points + self._rng.normal(0, 0.1, (len(points), 2))) * self._scale
        self._draw.line(vertices.ravel().tolist(), tone, max(1, round(width * self._scale)), "curve")

    def mark(self, name: str, group_index: int, glyph: str, shape: str = "", darkness: float = 0) -> None:
        """Mark `glyph` in a group of the field `name`. `shape` and `darkness` default to the pen's."""
        field, origin = self.fields[name]
        bubble = next(bubble for bubble in field.groups[group_index].bubbles if glyph in bubble[2:])
        rng, radius, width = self._rng, geometry.BUBBLE_RADIUS, self.pen.width
        center = origin + bubble[:2] + rng.normal(0, 0.15, 2)
        tone = round(255 * (1 - min(1, (darkness or self.pen.darkness) * rng.uniform(0.88, 1.1))))
        match shape or self.pen.shape:
            case "fill" | "part" as fill_shape:
                radii = radius * rng.uniform(0.85, 1.15, 2)
                box = (np.concatenate([center - radii, center + radii]) * self._scale).tolist()
                start = rng.uniform(0, 360)
                extent = 360 if fill_shape == "fill" else rng.uniform(180, 270)
                self._draw.chord(box, start, start + extent, tone)
            case "scribble":
                heights = np.linspace(-0.9, 0.9, rng.integers(7, 13))
                points = radius * (np.sqrt(1 - heights**2) * (-1) ** np.arange(len(heights)) + 1j * heights)
                points *= np.exp(1j * rng.uniform(0, np.pi))
                self._draw_stroke(center, [(point.real, point.imag) for point in points], tone, width)
            case "tick":
                tail = rng.uniform(1.4, 2.6)
                self._draw_stroke(center, [(-1.3, -0.1), (-0.3, 1.1), (tail, -tail)], tone, width)
            case "cross" | "cross-out" as cross_shape:
                reach = rng.uniform(1.2, 1.9) if cross_shape == "cross" else rng.uniform(2.1, 2.8)
                for sign in (1, -1):
                    self._draw_stroke(center, [(-reach, sign * reach), (reach, -sign * reach)], tone, width)
            case "circle":
                points = 2.6 * np.exp(1j * np.linspace(0, 6.4, 14))
                self._draw_stroke(center, [(point.real, point.imag) for point in points], tone, width)

    def write_in_box(self, name: str, group_index: int, text: str) -> None:
        """Write `text` in the box of a group of the field `name`."""
        field, origin = self.fields[name]
        box = field.groups[group_index].box
        assert box
        center = origin + box[:2] + np.array(box[2:]) / 2 + self._rng.normal(0, 0.2, 2)
        font, tone = ImageFont.load_default(5 * self._scale), round(255 * (1 - self.pen.darkness))
        self._draw.text((center * self._scale).tolist(), text, tone, font, "mm")

    def enter(self, name: str, text: str) -> None:
        """Enter `text` in the field `name`: a number or an id, or glyphs separated by commas."""
        field = self.fields[name][0]
        if field.type in (FieldType.NUMBER, FieldType.ID):
            has_empty_sign = field.type is FieldType.NUMBER and not text.startswith("-")
            for group_index, character in enumerate(text, has_empty_sign):
                if character != " ":
                    self.mark(name, group_index, character)
                    self.write_in_box(name, group_index, character)
            return
        for glyph in filter(None, text.split(",")):
            self.mark(
                name, next(i for i, group in enumerate(field.groups) if _has_glyph(group, glyph)), glyph
            )

    def render(self, grain: float = 0) -> Image.Image:
        """Return the marked page. `grain` is the relative noise of the ink, which pencil has."""
        ink = self._ink
        if grain:
            darkness = 255 - np.asarray(ink, np.float32)
            darkness *= 1 + grain * self._rng.standard_normal(darkness.shape, np.float32)
            ink = Image.fromarray((255 - darkness.clip(0, 255)).astype(np.uint8))
        return ImageChops.multiply(self._blank, ink)


def _has_glyph(group: BubbleGroup, glyph: str) -> bool:
    return any(glyph in bubble[2:] for bubble in group.bubbles)


def draw_response(field: Field, rng: np.random.Generator) -> str:
    """Return a random valid entry for `field`, as `SimulatedSheet.enter` takes it."""
    values = [bubble.value for bubble in field.groups[0].bubbles]
    match field.type:
        case FieldType.BORROWED:
            return ""
        case FieldType.ID:
            return str(rng.integers(10**6, 10**9))
        case FieldType.NUMBER:
            first, second = rng.integers(1, 999, 2)
            return str(rng.choice(["", "-"])) + str(
                rng.choice([first, f"{first}.{second}", f"{first}/{second}"])
            )
    count = rng.integers(1, len(values) + 1) if field.allows_multiple else 1
    return ",".join(sorted(rng.choice(values, count, replace=False)))


def _add_noise(pixels: np.ndarray, deviation: float, rng: np.random.Generator) -> Image.Image:
    noise = deviation * rng.standard_normal(pixels.shape, np.float32)
    return Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8))


def _compress(image: Image.Image, quality: int) -> Image.Image:
    buffer = BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return Image.open(buffer)


def simulate_photocopy(image: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Return a photocopy of `image`, with thickened or broken lines and specks of toner."""
    blurred = np.asarray(image.filter(ImageFilter.GaussianBlur(image.width / 2550 * rng.uniform(0.6, 1.3))))
    threshold = rng.uniform(135, 195)
    copy = _add_noise(blurred, 14, rng).point(lambda tone: 255 if tone > threshold else 25)
    draw = ImageDraw.Draw(copy)
    for position in rng.uniform(0, 1, (300, 2)) * image.size:
        draw.circle(position.tolist(), image.width / 2550 * rng.uniform(0.5, 2.5), 30)
    return copy


def simulate_scan(image: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Return a scan of `image`: shrunk, skewed, blurred and noisy, and either bilevel or JPEG."""
    scale = rng.choice([0.5, 0.667, 1]) * rng.uniform(0.9, 1)
    image = image.resize((round(image.width * scale), round(image.height * scale)), Image.Resampling.BILINEAR)
    image = image.rotate(
        rng.uniform(-3, 3) + 90 * rng.integers(4), Image.Resampling.BILINEAR, True, fillcolor=250
    )
    image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.2, 0.8)))
    image = _add_noise(np.asarray(image, np.float32) * rng.uniform(0.88, 1.03), rng.uniform(1, 6), rng)
    if rng.random() < 0.2:
        return image.point(lambda tone: 255 if tone > 165 else 0)
    return _compress(image, int(rng.integers(40, 90)))


def simulate_photograph(image: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Return a photograph of `image` on a desk, with perspective, curl, shadow, blur and JPEG artifacts."""
    width = int(rng.choice([1500, 2000, 3000]))
    height, step_count = width * 4 // 3, 24
    if width < 2500:
        image = image.reduce(2)
    ys, xs = np.meshgrid(*[np.linspace(-1, 1, step_count + 1)] * 2, indexing="ij")
    points = (xs + 1j * ys * 4 / 3) * np.exp(1j * rng.uniform(-0.1, 0.1)) * rng.uniform(1.15, 1.4)
    points /= 1 + rng.uniform(-0.09, 0.09) * xs + rng.uniform(-0.13, 0.13) * ys
    for direction in (1, 1j):  # curl of up to 2.5 mm
        phase = rng.uniform(1.5, 4) * xs + rng.uniform(0, 3) * ys + rng.uniform(0, 6)
        points += direction * rng.uniform(0, 0.023) * np.sin(phase)
    sources = np.stack([points.real, points.imag], axis=2) * image.width / 2 + np.array(image.size) / 2
    lefts, tops = (
        np.linspace(0, size, step_count + 1).round().astype(int).tolist() for size in (width, height)
    )
    mesh = [
        (
            (lefts[x], tops[y], lefts[x + 1], tops[y + 1]),
            sources[[y, y + 1, y + 1, y], [x, x, x + 1, x + 1]].ravel().tolist(),
        )
        for x in range(step_count)
        for y in range(step_count)
    ]
    photograph = image.transform(
        (width, height), Image.Transform.MESH, mesh, Image.Resampling.BILINEAR, fillcolor=70
    )
    photograph = photograph.filter(ImageFilter.GaussianBlur(width / 1500 * rng.uniform(0.4, 1.2)))
    y, x = np.linspace(-1, 1, height, dtype=np.float32)[:, None], np.linspace(-1, 1, width, dtype=np.float32)
    edge = (x * rng.normal() + y * rng.normal() + rng.uniform(-0.5, 0.5)) * rng.uniform(3, 50)
    lighting = (1 - rng.uniform(0, 0.25) * (1 + np.tanh(edge))) * (0.9 - 0.08 * (x * x + y * y))
    photograph = _add_noise(np.asarray(photograph, np.float32) * lighting + 12, rng.uniform(2, 6), rng)
    return _compress(photograph.rotate(90 * int(rng.integers(4)), expand=True), int(rng.integers(50, 92)))
