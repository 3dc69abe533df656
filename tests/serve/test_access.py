import asyncio
import logging
import os
import signal
import socket
import subprocess
import sys
import time
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

httpx = pytest.importorskip("httpx")

REQUEST = {"q": "confidential", "source": "arcturan", "target": "centauri"}


def post(server, **options):
    return httpx.post(f"{server.url}/translate", timeout=60, trust_env=False, **options)


def connect(server):
    return socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=20)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:5000", "Origin": "http://localhost:5000"}, 200),
        ({"Host": "[::1]:5000"}, 200),
        ({"Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_other_sites_get_no_answer(server, headers, status):
    languages = httpx.get(f"{server.url}/languages", headers=headers, trust_env=False)
    for response in (post(server, json=REQUEST, headers=headers), languages):
        assert response.status_code == status
        assert "access-control-allow-origin" not in response.headers


def test_size_is_limited_whether_or_not_it_is_declared(server):
    assert post(server, content=b"q" * (2**20 + 1)).status_code == 413
    assert post(server, content=iter([b"q" * 2**16] * 17)).status_code == 413


def test_broken_requests_hold_up_no_other(server):
    with connect(server) as stalled, connect(server) as garbled:
        stalled.sendall(
            b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nq="
        )
        garbled.sendall(b"confidential\r\n\r\n")
        assert garbled.recv(100).startswith(b"HTTP/1.1 400")
        assert post(server, json=REQUEST).status_code == 200


IMPATIENT = """
import smt.cli, smt.serve.app, smt.serve.server
smt.serve.app.WAIT_SECONDS = smt.serve.server.WAIT_SECONDS = 0.3
smt.cli.main()
"""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_client_that_stalls_is_dropped_and_a_hang_up_stops_the_server(models, corpora):
    post = b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
    health = b"GET /health HTTP/1.1\r\nHost: localhost\r\n"
    command = [sys.executable, "-c", IMPATIENT, "serve", "-m", models / "aligner", "--port", "0"]
    with subprocess.Popen(command, stderr=-1, text=True, cwd=corpora.parent) as process:
        try:
            url = next(line for line in process.stderr if "Serving" in line).split()[2]
            with connect(SimpleNamespace(url=url)) as silent:
                assert silent.recv(1) == b""
            for start in (health, health + b"\r\n" + health, post % 10**4, post % 10**7):
                with connect(SimpleNamespace(url=url)) as slow:
                    slow.sendall(start)
                    with pytest.raises(ConnectionError):
                        for _ in range(1000):
                            slow.sendall(b"a")
                            time.sleep(0.02)
            process.send_signal(signal.SIGHUP)
            assert (process.wait(20), process.stderr.read()) == (-signal.SIGHUP, "")
        finally:
            process.kill()


def test_a_key_is_required_once_set_and_nothing_is_logged(start_server):
    with (
        start_server(key="se+cret") as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client,
    ):
        for key, status in [(None, 403), ("wröng", 403), ("se+cret", 200)]:
            assert post(server, json=REQUEST | {"api_key": key}).status_code == status
            query = f"q=confidential&langpair=arcturan|centauri&key={key}"
            assert client.get(f"/translate?{query}").status_code == status
        for path in ("/align", "/detect", "/explain", "/complete"):
            assert client.post(path, json=REQUEST).status_code == 403
        assert client.get("/languages", headers={"Host": "mt.example"}).status_code == 200
        assert client.get("/confidential").json() == {"error": "Not Found."}
    assert "confidential" not in server.log
    assert "cret" not in server.log


def test_a_failure_is_contained_and_logged_without_its_text(models, monkeypatch, caplog):
    from smt.serve import create_app
    from smt.serve.services import Service

    transport = httpx.ASGITransport(create_app([models / "arcturan"]))

    def status():
        client = httpx.AsyncClient(transport=transport, base_url="http://localhost")
        return asyncio.run(client.post("/translate", json=REQUEST)).status_code

    monkeypatch.setattr(logging.getLogger("smt"), "handlers", [caplog.handler])
    with monkeypatch.context() as patch:
        patch.setattr(Service, "ranked", lambda _, text, most: {}[text])
        assert status() == 500
    assert status() == 200
    assert "KeyError" in caplog.text
    assert REQUEST["q"] not in caplog.text


def test_beyond_loopback_it_will_not_start_without_a_key(run, models, monkeypatch):
    monkeypatch.setenv("SMT_API_KEY", " ")
    done = run("serve", "-m", models / "aligner", "--host", "0.0.0.0")
    assert done.returncode == 1
    assert "SMT_API_KEY" in done.stderr


def test_a_port_in_use_is_named(run, models, server):
    port = urlsplit(server.url).port
    done = run("serve", "-m", models / "aligner", "--port", port)
    assert done.returncode == 1
    assert f"port {port}" in done.stderr
