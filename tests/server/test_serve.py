"""The real server on loopback."""

import socket

import httpx2
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.driving import free_port
from tests.server.running import PASSWORD, add_people, outfall_serve
from tests.support import cli


def opens_stream(port, path="", host=None, **headers):
    """Whether the websocket opens. The connection goes to loopback, whichever `host` it names."""
    with socket.create_connection(("127.0.0.1", port)) as link:
        address = f"ws://{host or f'127.0.0.1:{port}'}{path}/_stcore/stream"
        try:
            with connect(address, sock=link, proxy=None, additional_headers=headers, open_timeout=60):
                return True
        except InvalidStatus:
            return False


def test_a_fresh_server_opens_locally_refuses_strangers_and_closes_once_there_is_an_account(store):
    with (
        outfall_serve(store) as (_, port),
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):
        assert client.get("/whatif").status_code == 200 and opens_stream(port)
        assert opens_stream(port, origin=f"http://[::1]:{port}")
        assert not opens_stream(port, origin="http://other.example") and not opens_stream(port, host="other.example")
        for headers in ({"host": "other.example"}, {"origin": "http://other.example"}, {"x-forwarded-for": "::1"}):
            assert client.get("/", headers=headers).status_code == 403
        add_people(store)
        assert not opens_stream(port)
        assert client.get("/whatif").status_code == client.put("/_stcore/upload_file/a/b").status_code == 401
        assert client.get("/health").json() == {"status": "ok"}
    assert "Outfall started" in (store.folder / "logs" / "outfall.log").read_text()


def test_a_public_address_needs_accounts_and_serves_its_sub_path(store):
    port = free_port()
    with (
        outfall_serve(store, "--url", "https://plant.example/outfall/", port=port),
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):
        client.headers.update({"host": "plant.example", "origin": "https://plant.example"})
        assert "outfall users add" in client.get("/outfall/").text
        add_people(store)
        signed_in = client.post("/outfall/sign-in", data={"name": "viewer", "password": PASSWORD})
        assert signed_in.headers["location"] == "/outfall/"
        cookie = signed_in.headers["set-cookie"].partition(";")[0]
        assert client.get("/outfall/whatif", headers={"cookie": cookie}).status_code == 200
        for origin, opens in (("https://plant.example", True), ("https://other.example", False)):
            assert opens_stream(port, "/outfall", "plant.example", origin=origin, cookie=cookie) == opens


@pytest.mark.parametrize("url", ["plant.example", "ftp://plant.example", "https://plant.example/?a=1", "http://a:b"])
def test_a_public_address_that_is_none_is_refused(url):
    assert "is not an address" in cli("serve", "--url", url).stderr


def test_a_bad_certificate_is_refused_plainly(tmp_path):
    (tmp_path / "a.pem").write_text("nothing")
    assert "both --cert and --key" in cli("serve", "--cert", tmp_path / "a.pem").stderr
    assert "not a PEM certificate" in cli("serve", "--cert", tmp_path / "a.pem", "--key", tmp_path / "a.pem").stderr
