"""Binding the study app to a port, and loading what its first pages need in the background."""

import errno
import secrets
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address
from threading import Thread

lazy import ifaddr
lazy import waitress

from srmgen.catalog.registry import KindRegistry
from srmgen.errors import SrmgenError
from srmgen.web.guards import LOOPBACK_HOSTNAMES, TOKEN_PARAMETER, AccessPolicy
lazy from srmgen.web.app import MAX_REQUEST_BYTES, create_app
lazy from srmgen.web.warm_up import warm_up

DEFAULT_PORT = 8642
TOKEN_BYTES = 16
THREAD_COUNT = 6  # a browser opens this many connections to one host


@dataclass(frozen=True)
class Server:
    """A listening `socket` with its access `policy`. The first of `urls` is the likeliest to be reachable."""

    socket: socket.socket
    policy: AccessPolicy
    urls: list[str]

    def run(self, registry: KindRegistry) -> None:
        """Serve the kinds in `registry` until the process is interrupted.

        The application is imported here, while the browser starts; `socket` queues its first request.
        """
        try:
            app = create_app(policy=self.policy, registry=registry)
        except KeyboardInterrupt:  # Once it is serving, waitress handles this in the same way.
            return
        Thread(target=warm_up, args=(registry,), daemon=True).start()
        waitress.serve(
            app,
            sockets=[self.socket],
            threads=THREAD_COUNT,
            max_request_body_size=4 * MAX_REQUEST_BYTES,
            _quiet=True,
        )


def bind_server(port: int | None, *, is_lan: bool) -> Server:
    """Listen on loopback, or with a new token on every interface if `is_lan`.

    A `port` of 0 is any free port, and None is `DEFAULT_PORT`. Raise `SrmgenError` if it is unavailable.
    """
    port = DEFAULT_PORT if port is None else port
    addresses = list_lan_addresses() if is_lan else [LOOPBACK_HOSTNAMES[0]]
    if not addresses:
        raise SrmgenError("This computer is not on a network. Connect it, or leave out --lan.")
    try:
        listener = socket.create_server(("" if is_lan else addresses[0], port))
    except OSError as error:
        reason = "is in use, perhaps by another `srmgen serve`"
        if error.errno != errno.EADDRINUSE:
            reason = f"cannot be opened ({error.strerror})"
        raise SrmgenError(
            f"Port {port} {reason}. Choose another with --port, or any with --port 0."
        ) from error
    token = secrets.token_urlsafe(TOKEN_BYTES) if is_lan else None
    query = f"?{TOKEN_PARAMETER}={token}" if token else ""
    urls = [f"http://{address}:{listener.getsockname()[1]}/{query}" for address in addresses]
    return Server(listener, AccessPolicy((*LOOPBACK_HOSTNAMES, *addresses), token), urls)


def list_lan_addresses() -> list[str]:
    """Return the IPv4 addresses of this computer's network interfaces, the likeliest for Wi-Fi first."""
    addresses = [
        IPv4Address(address.ip)
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if address.is_IPv4
    ]
    # Home routers assign 192.168.x.x or 10.x.x.x, whereas Docker and WSL use 172.x.x.x.
    addresses.sort(key=lambda address: (address.packed[0] != 192, address.packed[0] != 10))
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]
