import json
import re
import socket
from queue import Queue
from threading import Thread

import pytest

from verify.drafting import companion
from verify.drafting.statement import MAX_BYTES, Sample
from verify.errors import Refused

PROBLEM = {"tests": [{"input": "1 2\n", "output": "3\n"}], "timeLimit": 1500, "memoryLimit": 64}


class Listener:
    """Runs `receive` in a thread, on a loopback port that the system chooses."""

    def __init__(self):
        self.messages, self.problems = Queue(), Queue()
        Thread(target=self._receive, daemon=True).start()
        self.port = int(re.search(r"\d+", self.messages.get(timeout=5))[0])

    def _receive(self):
        self.problems.put(companion.receive(0, self.messages.put))

    def send(self, method="POST", body=None, **changes):
        body = json.dumps(PROBLEM) if body is None else body
        headers = {"Host": f"localhost:{self.port}", "Content_Type": "application/json"}
        headers |= {"Origin": "chrome-extension://abc", "Content_Length": len(body), **changes}
        lines = [f"{name.replace('_', '-')}: {value}" for name, value in headers.items() if value]
        with socket.create_connection(("127.0.0.1", self.port), timeout=5) as connection:
            connection.sendall("\r\n".join([f"{method} / HTTP/1.1", *lines, "", body]).encode())
            return connection.recv(1000).decode()


@pytest.mark.parametrize("origin", ["chrome-extension://abc", "moz-extension://1-2", None])
def test_the_extension_is_heard(origin):
    listener = Listener()
    assert listener.send(Origin=origin).startswith("HTTP/1.1 200")
    problem = listener.problems.get(timeout=5)
    assert problem.samples == (Sample("1 2\n", "3\n"),)
    assert problem.settings == (("TIME_LIMIT_MS", 1500), ("MEMORY_LIMIT_MB", 64))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"Origin": "https://example.com"}, "comes from a web page"),
        ({"Origin": "null"}, "comes from a web page"),
        ({"Content_Type": "text/plain; application/json"}, "not a POST of JSON"),
        ({"method": "OPTIONS"}, "not a POST of JSON"),
        ({"Host": "example.com"}, "another host"),
        ({"Content_Length": MAX_BYTES + 1}, "over the limit"),
        ({"Content_Length": 5000}, "timed out"),
        ({"body": "{"}, "truncated"),
        ({"body": '{"tests": 1}'}, "Expected `array`"),
    ],
)
def test_another_request_is_ignored_and_the_wait_goes_on(monkeypatch, changes, reason):
    monkeypatch.setattr(companion, "_SECONDS", 0.4)
    listener = Listener()
    assert listener.send(**changes) == "HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n"
    assert reason in listener.messages.get(timeout=5) and listener.problems.empty()
    listener.send(body=json.dumps(PROBLEM | {"interactive": True}))
    assert listener.problems.get(timeout=5).is_interactive


def test_only_loopback_is_bound(monkeypatch):
    addresses, create = [], socket.create_server
    monkeypatch.setattr(socket, "create_server", lambda at: addresses.append(at) or create(at))
    Listener().send()
    assert addresses == [("127.0.0.1", 0)]


def test_a_taken_port_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(Refused, match="--port"):
        companion.receive(other.getsockname()[1], print)
