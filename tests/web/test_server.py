"""The guards of the study app, its assets, and `srmgen serve`."""

import re
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace

import pytest

from srmgen.web import server
from srmgen.web.app import create_app
from srmgen.web.guards import AccessPolicy
from tests.study.helpers import get_history_file, run_cli


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_foreign_request_is_refused(client, history, headers):
    assert client.get("/practice", headers=headers).status_code == 403
    assert client.post("/practice", headers=headers).status_code == 403
    assert history.sessions.find_resumable_id() is None


def test_own_origin_and_links_are_allowed(client):
    link_headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert client.get("/mock", headers={"Origin": "http://localhost"}).status_code == 200
    assert client.get("/mock", headers=link_headers).status_code == 200
    assert client.post("/mock", headers=link_headers).status_code == 403


def test_token_is_required_and_exchanged_for_a_cookie():
    client = create_app(policy=AccessPolicy(token="expected")).test_client()
    for path in ("/practice", "/practice?token=é", "/practice?token=", "/assets/0/app.css", "/missing"):
        assert client.get(path).status_code == 403
    response = client.get("/practice?token=expected&page=2")
    assert response.location == "http://localhost/practice?page=2"
    assert "HttpOnly" in response.headers["Set-Cookie"]
    assert client.get("/practice").status_code == 200


def test_pages_are_not_cached_and_load_only_cached_local_assets(client):
    page = client.get("/practice")
    assert page.headers["Cache-Control"] == "no-store"
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert "//" not in page.text
    urls = re.findall(r'"(/assets/[^"]+)"', page.text)
    for url in [*urls, urls[0].rpartition("/")[0] + "/stix-two-math.woff2"]:
        with client.get(url) as asset:
            assert (asset.status_code, asset.cache_control.max_age) == (200, 365 * 24 * 3600)
    assert client.get("/assets/0/base.html.j2").status_code == 404


def test_damaged_history_is_reported_and_left_unchanged(client):
    path = get_history_file()
    path.parent.mkdir()
    path.write_text("not a database" * 100)
    result, page = run_cli("serve --port 0 --no-browser"), client.get("/practice")
    assert (result.exit_code, result.stdout, page.status_code) == (1, "", 500)
    assert "is damaged" in result.stderr and "is damaged" in page.text
    assert path.read_text() == "not a database" * 100


def test_port_in_use_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        result = run_cli(f"serve --port {port} --no-browser")
    assert result.exit_code == 1
    assert f"Port {port} is in use" in result.stderr


def test_lan_prints_a_qr_code_with_a_new_token(monkeypatch):
    addresses = [SimpleNamespace(ip=ip, is_IPv4=True) for ip in ("127.0.0.1", "172.17.0.1", "192.168.1.5")]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [SimpleNamespace(ips=addresses)])
    policies = []
    monkeypatch.setattr(server.Server, "run", lambda self, _: policies.append(self.policy))
    outputs = [run_cli("serve --lan --port 0 --no-browser").stdout for _ in range(2)]
    for output, policy in zip(outputs, policies, strict=True):
        assert re.match(r"http://192\.168\.1\.5:\d+/\?token=([\w-]{22})\n", output)[1] == policy.token
        assert "█" in output and "192.168.1.5" in policy.hostnames
    assert policies[0].token != policies[1].token


def test_first_line_is_a_loopback_url_that_answers():
    command = [sys.executable, "-m", "srmgen", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            port = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\n", process.stdout.readline())[1]
            connection = HTTPConnection("127.0.0.1", int(port), timeout=60)
            connection.request("GET", "/practice")
            assert b"Adaptive practice" in connection.getresponse().read()
            connection.close()
        finally:
            process.terminate()
