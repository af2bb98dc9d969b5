"""Fixtures for the study app: `client` requests its pages, with the `history` and `clock` that it uses."""

import pytest

from srmgen.web.app import create_app
from tests.study.conftest import clock, history, isolate_environment  # noqa: F401


@pytest.fixture
def app(clock):  # noqa: F811
    application = create_app(clock=clock)
    application.testing = True
    return application


@pytest.fixture
def client(app):
    return app.test_client()
