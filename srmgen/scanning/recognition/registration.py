"""Finding a page's corner codes and anchors, and from them the mapping from sheet to image."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise, product

import numpy as np
import zxingcpp
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from srmgen.export.bubble_sheets import geometry
from srmgen.export.bubble_sheets.codes import PageCode, parse_corner_code
from srmgen.export.bubble_sheets.geometry import Rectangle

type Points = NDArray[np.float64]  # one (x, y) row for each point
type CodeOutlines = dict[int, list[Points]]  # by corner index: the four vertices of each detection

# The residuals of the homography, which curl and lens distortion cause, are a Gaussian process.
RESIDUAL_LENGTH_SCALE_MM = 70
RESIDUAL_NOISE_RATIO = 0.003  # the variance of a measurement over that of the residuals
ANCHOR_PIXELS_PER_MM, ANCHOR_WINDOW_MM = 4, 20
MIN_ANCHOR_CONTRAST = 0.35
MIN_ANCHOR_COUNT = 10
MAX_ERROR_WITHOUT_REFIT_PIXELS = 4  # a small part of an anchor's window
MESH_STEP_MM = 20
MIN_ENHANCED_SIZE, MAX_UPSCALED_SIZE = 100, 1_500  # pixels
_CODE_VERTICES = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * geometry.CODE_SIZE
_MIRRORED_ORDER = [0, 3, 2, 1]
_FRAME_CENTER = np.array([geometry.FRAME_WIDTH, geometry.FRAME_HEIGHT]) / 2


class PageMapping:
    """A smooth mapping that takes `sheet_points`, in millimeters, to `image_points`, in pixels."""

    def __init__(self, sheet_points: Points, image_points: Points) -> None:
        self._sheet_points = sheet_points
        self._offset, self._scale = image_points.mean(axis=0), max(float(image_points.std(axis=0).max()), 1)
        source, target = self._normalize(sheet_points), (image_points - self._offset) / self._scale
        zeros = np.zeros_like(source)
        equations = np.vstack(
            [
                np.hstack([source, zeros, -target[:, :1] * source[:, :2]]),
                np.hstack([zeros, source, -target[:, 1:] * source[:, :2]]),
                0.03 * np.eye(2, 8, 6),  # A ridge penalty on the perspective steadies a fit to few points.
            ]
        )
        solution = np.linalg.lstsq(equations, np.concatenate([*target.T, [0, 0]]))[0]
        self._homography = np.append(solution, 1).reshape(3, 3)
        residuals = image_points - self._project(sheet_points)
        self.fit_error = float(np.abs(residuals).mean())
        covariance = self._compute_covariance(sheet_points) + RESIDUAL_NOISE_RATIO * np.eye(len(source))
        self._weights = np.linalg.solve(covariance, residuals)

    @staticmethod
    def _normalize(points: Points) -> Points:
        return np.column_stack([(points - _FRAME_CENTER) / 100, np.ones(len(points))])

    def _project(self, points: Points) -> Points:
        projected = self._normalize(points) @ self._homography.T
        return projected[:, :2] / np.maximum(projected[:, 2:], 0.01) * self._scale + self._offset

    def _compute_covariance(self, points: Points) -> Points:
        """Return the Matérn 3/2 covariance of each of `points` with each fitted point."""
        distances = (
            np.abs((points @ (1, 1j))[:, None] - self._sheet_points @ (1, 1j)) / RESIDUAL_LENGTH_SCALE_MM
        )
        return (1 + distances) * np.exp(-distances)

    def map_points(self, points: Points) -> Points:
        """Return the image position of each of the sheet's `points`."""
        return self._project(points) + self._compute_covariance(points) @ self._weights

    def count_points(self, region: Rectangle) -> int:
        """Return the number of fitted points (anchors and vertices of codes) in the sheet's `region`."""
        offsets = self._sheet_points - region[:2]
        return int(((offsets >= 0) & (offsets <= region[2:])).all(axis=1).sum())

    def rectify_region(self, image: Image.Image, region: Rectangle, pixels_per_mm: int) -> Image.Image:
        """Return the sheet's `region` of `image`, upright and at `pixels_per_mm`."""
        width, height = round(region.width * pixels_per_mm), round(region.height * pixels_per_mm)
        xs, ys = ([*range(0, size, MESH_STEP_MM * pixels_per_mm), size] for size in (width, height))
        boxes = [(x0, y0, x1, y1) for x0, x1 in pairwise(xs) for y0, y1 in pairwise(ys)]
        vertices = np.array(boxes)[:, [0, 1, 0, 3, 2, 3, 2, 1]].reshape(-1, 2)
        quads = self.map_points(vertices / pixels_per_mm + region[:2]).reshape(-1, 8).tolist()
        mesh = list(zip(boxes, quads, strict=True))
        return image.transform(
            (width, height), Image.Transform.MESH, mesh, Image.Resampling.BILINEAR, fillcolor=255
        )


def _enhance_for_decoding(image: Image.Image) -> Iterator[Image.Image]:
    """Yield `image`, and then versions of it that suit blurred, noisy and low-resolution pages."""
    yield image
    if min(image.size) < MIN_ENHANCED_SIZE:
        return
    yield image.reduce(2)
    yield image.filter(ImageFilter.BoxBlur(1))
    sharpened = Image.blend(image.filter(ImageFilter.BoxBlur(2)), image, 6)  # an unsharp mask
    yield sharpened
    # A photocopier spreads the dark modules into the light ones, and a 2 by 2 maximum shrinks them again.
    pixels = np.asarray(sharpened)
    pixels = np.maximum(pixels, np.roll(pixels, 1, axis=0))
    yield Image.fromarray(np.maximum(pixels, np.roll(pixels, 1, axis=1)))
    yield Image.blend(image.filter(ImageFilter.BoxBlur(3)), image, 5)
    if max(image.size) < MAX_UPSCALED_SIZE:
        yield sharpened.resize((2 * image.width, 2 * image.height), Image.Resampling.BILINEAR)


def find_corner_codes(image: Image.Image, *, enhance: bool = True) -> dict[PageCode, CodeOutlines]:
    """Return the outlines of the corner codes in `image`, by the page that they identify.

    With `enhance`, filtered versions of `image` are searched too, until two codes of a page are found.
    """
    pages: dict[PageCode, CodeOutlines] = defaultdict(dict)
    # As a module constant, this would outlive zxingcpp, which reports that as a leak on exit.
    formats = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
    for candidate in _enhance_for_decoding(image) if enhance else [image]:
        detections = defaultdict(list)
        for barcode in zxingcpp.read_barcodes(candidate, formats, try_rotate=False, try_invert=False):
            if parsed := parse_corner_code(barcode.text):
                position = barcode.position
                vertices = (
                    position.top_left,
                    position.top_right,
                    position.bottom_right,
                    position.bottom_left,
                )
                outline = np.array([(vertex.x, vertex.y) for vertex in vertices], dtype=float)
                detections[parsed].append(outline * image.width / candidate.width)
        for (code, corner_index), outlines in detections.items():
            pages[code].setdefault(corner_index, outlines)
        if any(len(outlines) >= 2 for outlines in pages.values()):
            break
    return pages


def _find_anchor(image: Image.Image, mapping: PageMapping, anchor: Points) -> Points | None:
    """Return the image position of the solid square near where `mapping` puts `anchor`, or None."""
    origin = anchor - ANCHOR_WINDOW_MM / 2
    region = Rectangle(origin[0], origin[1], ANCHOR_WINDOW_MM, ANCHOR_WINDOW_MM)
    window = np.asarray(mapping.rectify_region(image, region, ANCHOR_PIXELS_PER_MM), dtype=np.float64)
    integral = np.pad(window.cumsum(0).cumsum(1), (1, 0))
    margin, size = 9, len(integral)

    def compute_means(left: int, top: int, right: int, bottom: int) -> Points:
        """Return the mean of the box with these pixel offsets from each candidate center."""
        x0, y0, x1, y1 = (slice(margin + edge, size - margin + edge) for edge in (left, top, right, bottom))
        sums = integral[y1, x1] - integral[y0, x1] - integral[y1, x0] + integral[y0, x0]
        return sums / ((right - left) * (bottom - top))

    # The darkest side counts, so a filled bubble, which is wider than an anchor, has little contrast.
    sides = [(-8, -4, -6, 4), (6, -4, 8, 4), (-4, -8, 4, -6), (-4, 6, 4, 8)]
    surround = np.minimum.reduce([compute_means(*side) for side in sides])
    contrast = 1 - (compute_means(-4, -4, 4, 4) + 1) / (surround + 1)
    rows, columns = np.indices(contrast.shape)
    distances = np.hypot(rows - rows.mean(), columns - columns.mean()) / ANCHOR_PIXELS_PER_MM
    best = np.unravel_index(np.argmax(contrast - 0.03 * distances), contrast.shape)
    if contrast[best] < MIN_ANCHOR_CONTRAST:
        return None
    weights = np.maximum(contrast - 0.7 * contrast[best], 0) * (
        np.hypot(rows - best[0], columns - best[1]) < 4
    )
    center = np.array([(weights * columns).sum(), (weights * rows).sum()]) / weights.sum() + margin
    return mapping.map_points((origin + center / ANCHOR_PIXELS_PER_MM)[None])[0]


def _add_anchors(image: Image.Image, sheet_points: Points, image_points: Points) -> PageMapping | None:
    """Return the mapping of these points and of the anchors in `image`, or None if too few are found.

    The anchor nearest to a known point is sought first, so the mapping is never extrapolated far.
    """
    remaining, found_count = np.array(geometry.ANCHORS, dtype=float), 0
    mapping = PageMapping(sheet_points, image_points)
    while len(remaining):
        index = np.linalg.norm(remaining[:, None] - sheet_points, axis=2).min(axis=1).argmin()
        anchor, remaining = remaining[index], np.delete(remaining, index, axis=0)
        if (position := _find_anchor(image, mapping, anchor)) is not None:
            sheet_points, image_points = (
                np.vstack([sheet_points, anchor]),
                np.vstack([image_points, position]),
            )
            found_count += 1
            if np.linalg.norm(position - mapping.map_points(anchor[None])) > MAX_ERROR_WITHOUT_REFIT_PIXELS:
                mapping = PageMapping(sheet_points, image_points)
    return PageMapping(sheet_points, image_points) if found_count >= MIN_ANCHOR_COUNT else None


def register_page(image: Image.Image, outlines: CodeOutlines) -> PageMapping | None:
    """Return the mapping of the page in `image` whose codes have `outlines`, or None if none fits.

    The page may be mirrored, and a code of an identical sheet may show from under it.
    """
    sheet_points = np.vstack([_CODE_VERTICES + geometry.CODE_ORIGINS[index] for index in outlines])
    candidates = [
        np.vstack([outline[order] for outline in selection])
        for selection in islice(product(*outlines.values()), 16)
        for order in (slice(None), _MIRRORED_ORDER)
    ]
    candidates.sort(key=lambda image_points: PageMapping(sheet_points, image_points).fit_error)
    mappings = (_add_anchors(image, sheet_points, image_points) for image_points in candidates[:2])
    return next(filter(None, mappings), None)
