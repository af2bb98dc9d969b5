"""The stylesheets, scripts and font, which browsers cache until their content changes."""

from functools import cache
from pathlib import Path
from zlib import crc32

from flask import Blueprint, Response, abort, send_file, url_for

from srmgen.catalog.registry import TEMPLATES_DIRECTORY
from srmgen.render.layouts.html_page import MATH_FONT_FILE

WEB_DIRECTORY = TEMPLATES_DIRECTORY / "web"
MAX_AGE_SECONDS = 365 * 24 * 3600
# The `mimetypes` module reads the Windows registry, which can map .js to text/plain.
_MEDIA_TYPES = frozendict(css="text/css", js="text/javascript", svg="image/svg+xml", woff2="font/woff2")

blueprint = Blueprint("assets", __name__)


@cache
def _find_asset_paths() -> dict[str, Path]:
    layout_paths = [TEMPLATES_DIRECTORY / "layouts" / name for name in ("page.css", MATH_FONT_FILE)]
    return {path.name: path for path in (*layout_paths, *(WEB_DIRECTORY / "static").iterdir())}


@cache
def _compute_version() -> str:
    return f"{crc32(b''.join(path.read_bytes() for _, path in sorted(_find_asset_paths().items()))):08x}"


def build_asset_url(name: str) -> str:
    """Return the URL of the file `name` in templates/web/static. It changes when any asset does."""
    return url_for("assets.send_asset", version=_compute_version(), name=name)


@blueprint.get("/assets/<version>/<name>")
def send_asset(version: str, name: str) -> Response:
    """Return the asset `name`. `version` only distinguishes cache entries."""
    path = _find_asset_paths().get(name) or abort(404)
    return send_file(path, _MEDIA_TYPES[path.suffix[1:]], max_age=MAX_AGE_SECONDS)
