"""Receive one problem from the Competitive Companion browser extension.

The extension posts JSON to several ports of localhost. Any web page can also send requests there,
so a request counts only if it has headers that a browser does not let a page choose.
"""

import io
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException, parse_headers
from typing import Annotated

import msgspec

from verify.drafting.statement import MAX_BYTES, ProblemText, Sample
from verify.errors import Refused

_SECONDS = 5.0  # The time that one connection may take in all.
_MAX_HEAD_BYTES = 2**14
_EXTENSIONS = ("chrome-extension://", "moz-extension://")
_BAD_REQUEST = ValueError, OSError, HTTPException, msgspec.DecodeError, RecursionError


class _Message(msgspec.Struct, rename="camel"):
    tests: Annotated[list[Sample], msgspec.Meta(max_length=100)]
    time_limit: Annotated[float, msgspec.Meta(ge=0, le=10**7)] | None = None
    memory_limit: Annotated[float, msgspec.Meta(ge=0, le=10**7)] | None = None
    interactive: bool = False


def receive(port: int, tell: Callable[[str], None]) -> ProblemText:
    """Wait for a valid request. `tell` hears about the port, and about each ignored request."""
    try:
        server = socket.create_server(("127.0.0.1", port))
    except OSError:
        raise Refused(f"port {port} is taken: close its program, or give another --port") from None
    with server:
        port, message = server.getsockname()[1], None
        tell(f"waiting on port {port}: press Competitive Companion's button on a problem's page")
        while not message:
            with server.accept()[0] as connection, suppress(OSError):
                try:
                    message = msgspec.json.decode(_body(connection, port), type=_Message)
                except _BAD_REQUEST as why:
                    tell(f"a request was ignored: {why}")
                status = "200 OK" if message else "403 Forbidden"
                connection.sendall(f"HTTP/1.1 {status}\r\nContent-Length: 0\r\n\r\n".encode())
    limits = {"TIME_LIMIT_MS": message.time_limit, "MEMORY_LIMIT_MB": message.memory_limit}
    settings = tuple((name, round(limit)) for name, limit in limits.items() if limit)
    return ProblemText(tuple(message.tests), settings=settings, is_interactive=message.interactive)


def _body(connection: socket.socket, port: int) -> bytes:
    deadline, data = time.monotonic() + _SECONDS, b""

    def more() -> bytes:
        connection.settimeout(max(deadline - time.monotonic(), 1e-6))
        if time.monotonic() > deadline or not (chunk := connection.recv(_MAX_HEAD_BYTES)):
            raise ValueError("it is incomplete")
        return chunk

    while b"\r\n\r\n" not in data and len(data) < _MAX_HEAD_BYTES:
        data += more()
    head, end_of_head, body = data.partition(b"\r\n\r\n")
    headers = parse_headers(io.BytesIO(head.partition(b"\r\n")[2]))
    # A page can post JSON to another origin only after a preflight request, which is refused here.
    is_json = headers.get_content_type() == "application/json"
    if not (end_of_head and head.startswith(b"POST ") and is_json):
        raise ValueError("it is not a POST of JSON")
    # A page whose domain has been pointed at 127.0.0.1 needs no preflight, but names that domain.
    if headers["Host"] not in (f"localhost:{port}", f"127.0.0.1:{port}"):
        raise ValueError("it is addressed to another host")
    if not all(str(origin).startswith(_EXTENSIONS) for origin in headers.get_all("Origin", [])):
        raise ValueError("it comes from a web page")
    if not 0 < (length := int(str(headers.get("Content-Length", 0)))) <= MAX_BYTES:
        raise ValueError(f"it is empty or over the limit of {MAX_BYTES >> 20} MiB")
    while len(body) < length:
        body += more()
    return body[:length]
