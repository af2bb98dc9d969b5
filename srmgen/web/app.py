"""The application factory, and the pages that report errors."""

import pkgutil
import secrets
import sqlite3
import time
import zlib
from contextlib import ExitStack
from importlib import import_module

import msgspec
from flask import Flask, Response, g, request
from werkzeug.exceptions import HTTPException

from srmgen.catalog.registry import BUNDLED_REGISTRY, KindRegistry
from srmgen.errors import SrmgenError, UsageError
from srmgen.study.clock import Clock
from srmgen.study.history.database import get_history_path, translate_database_errors
from srmgen.web import assets, pages
from srmgen.web.context import ENGINE_LOCK
from srmgen.web.guards import AccessPolicy, add_security_headers
from srmgen.web.rendering import render_page

MAX_REQUEST_BYTES = 256 * 1024
_DEFAULT_POLICY = AccessPolicy()
_ERROR_TITLES = frozendict({400: "That request could not be used", 404: "There is no such page"})


def create_app(
    *, policy: AccessPolicy = _DEFAULT_POLICY, clock: Clock = time, registry: KindRegistry = BUNDLED_REGISTRY
) -> Flask:
    """Return the study app, guarded by `policy`, timed by `clock`, that draws from `registry`."""
    app = Flask(__name__, static_folder=None, template_folder=None)
    app.config.update(
        CLOCK=clock,
        REGISTRY=registry,
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        SECRET_KEY=secrets.token_bytes(),  # the session cookie holds only flashed messages
        SESSION_COOKIE_NAME="srmgen-messages",
        SESSION_COOKIE_SAMESITE="Lax",
    )
    app.before_request(policy.check_request)
    app.before_request(_acquire_resources)
    app.after_request(add_security_headers)
    app.teardown_request(_release_resources)
    app.register_error_handler(HTTPException, _render_http_error)
    for error_type in (SrmgenError, OSError, sqlite3.DatabaseError, msgspec.DecodeError, zlib.error):
        app.register_error_handler(error_type, _render_engine_error)
    app.register_blueprint(assets.blueprint)
    for module in pkgutil.iter_modules(pages.__path__):
        app.register_blueprint(import_module(f"{pages.__name__}.{module.name}").blueprint)
    return app


def _acquire_resources() -> None:
    if request.blueprint != assets.blueprint.name:
        g.resources = ExitStack()
        g.resources.enter_context(ENGINE_LOCK)


def _release_resources(_: BaseException | None) -> None:
    g.pop("resources", ExitStack()).close()


def _render_error(message: str, status: int) -> Response:
    title = _ERROR_TITLES.get(status, "Something went wrong")
    return Response(render_page("error.html.j2", title=title, message=message), status)


def _render_http_error(error: HTTPException) -> Response:
    if error.code == 403:  # a refused client cannot load the stylesheet
        return Response(error.description, 403, mimetype="text/plain")
    return _render_error(error.description or "", error.code or 500)


def _render_engine_error(error: Exception) -> Response:
    try:
        with translate_database_errors(get_history_path()):
            raise error
    except (SrmgenError, OSError) as reported_error:
        return _render_error(str(reported_error), 400 if isinstance(reported_error, UsageError) else 500)
