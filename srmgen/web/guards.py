"""The checks of every request (Host, Origin, token) and the security headers of every response."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import urlencode

from flask import abort, redirect, request
from werkzeug import Response

LOOPBACK_HOSTNAMES = ("127.0.0.1", "localhost")
TOKEN_PARAMETER = "token"
TOKEN_COOKIE_SECONDS = 30 * 24 * 3600  # the token itself expires when the server stops
SECURITY_HEADERS = frozendict(
    {
        # MathML and table cells are aligned by style attributes, and figures are data URIs.
        "Content-Security-Policy": (
            "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
            "img-src 'self' data:; font-src 'self'; connect-src 'self'; form-action 'self'; "
            "base-uri 'none'; frame-ancestors 'none'"
        ),
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",  # "no-referrer" would make a form's Origin "null"
        "X-Content-Type-Options": "nosniff",
    }
)


@dataclass(frozen=True)
class AccessPolicy:
    """The `hostnames` that a request may name, and the `token` that it must carry unless that is None."""

    hostnames: Collection[str] = LOOPBACK_HOSTNAMES
    token: str | None = None

    def check_request(self) -> Response | None:
        """Abort with 403 if the request is not allowed. Return a redirect if its URL has the token."""
        # A DNS rebinding attack arrives with the attacker's hostname.
        if request.host.partition(":")[0].lower() not in self.hostnames:
            abort(403, "srmgen does not answer at this address. Use the one that `srmgen serve` printed.")
        own_origin = f"{request.scheme}://{request.host}"
        is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        is_cross_site = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        if request.headers.get("Origin", own_origin) != own_origin or (is_cross_site and not is_link):
            abort(403, "This request came from another website, so it was refused.")
        return self._check_token(self.token) if self.token else None

    def _check_token(self, token: str) -> Response | None:
        cookie_name = f"srmgen-token-{request.environ['SERVER_PORT']}"  # the ports of a host share cookies
        url_token = request.args.get(TOKEN_PARAMETER, "")
        if secrets.compare_digest(url_token.encode(), token.encode()):
            query = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != TOKEN_PARAMETER])
            response = redirect(request.base_url + (query and f"?{query}"), 303)
            response.set_cookie(cookie_name, token, TOKEN_COOKIE_SECONDS, httponly=True, samesite="Lax")
            return response
        if not secrets.compare_digest(request.cookies.get(cookie_name, "").encode(), token.encode()):
            abort(403, "Scan the QR code that `srmgen serve --lan` printed. It is new at each start.")
        return None


def add_security_headers(response: Response) -> Response:
    """Add `SECURITY_HEADERS` to `response`. Unless it is an asset, the back button must request it again."""
    response.headers.update(dict(SECURITY_HEADERS))
    response.headers.setdefault("Cache-Control", "no-store")
    return response
