import http.client
import mimetypes
import re
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import waitress.server

from evenhand.browser.addresses import address_of
from evenhand.browser.serving import listening, serve
from evenhand.browser.site import new_site

SERVER = """
import resource, sys
from evenhand.browser.serving import listening, serve

def app(environ, start):
    start("200 OK", [("Content-Length", "20000000")])
    return environ["wsgi.file_wrapper"](open("video", "rb"))

resource.setrlimit(resource.RLIMIT_NOFILE, (int(sys.argv[1]), int(sys.argv[2])))
listener = listening("127.0.0.1", 0)
serve(app, listener, lambda: print(listener.getsockname()[1], flush=True))
"""


@pytest.fixture
def settings(monkeypatch):
    """What Waitress would be started with."""

    def start():
        given, idle = {}, SimpleNamespace(run=list, close=list)
        monkeypatch.setattr(waitress.server, "create_server", lambda app, **keys: given.update(keys) or idle)
        serve(None, None, list)
        return given

    return start


def test_our_files_have_their_types_whatever_the_system_says(monkeypatch, write, tmp_path):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    site = new_site(__name__, "secret")
    site.static_folder = tmp_path
    for name, kind in {"a.js": "text/javascript", "a.css": "text/css", "a.svg": "image/svg+xml"}.items():
        write(name, "x")
        assert site.test_client().get(f"/static/{name}", buffered=True).mimetype == kind
    assert site.test_client().get("/fonts/bold.ttf", buffered=True).mimetype == "font/ttf"
    assert site.test_client().get("/static/missing.js").mimetype == "text/html"


def test_a_secret_route_needs_the_whole_token():
    site = new_site(__name__, "secret")
    site.get("/mine/<token>/")(lambda: "here")
    replies = [site.test_client().get(f"/mine/{token}/").status_code for token in ("secret", "secre", "sécret")]
    assert replies == [200, 404, 404]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.parametrize(("hard", "at_once"), [(1024, 150), (128, 25)])
def test_a_low_limit_on_open_files_costs_no_request(write, hard, at_once):
    """With room, the limit is raised. Without, those who come later wait their turn."""
    with write("video", "").open("wb") as video:
        video.truncate(20_000_000)
    line = [sys.executable, "-c", SERVER, "128", str(hard)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server, ExitStack() as stack:
        stack.callback(server.kill)
        port = int(server.stdout.readline())
        visitors = [
            stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30))) for _ in range(150)
        ]
        for visitor in visitors:
            visitor.request("GET", "/")
        for first in range(0, 150, at_once):
            replies = [visitor.getresponse() for visitor in visitors[first : first + at_once]]
            assert {reply.status for reply in replies} == {200}
            for each in (*replies, *visitors[first : first + at_once]):
                each.close()


def test_connections_fit_windows_select_and_outlast_caddys(settings, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    given = settings()
    assert 400 < given["connection_limit"] < 512 and given["channel_timeout"] > 120


def adapters(monkeypatch, **addresses):
    def entry(address):
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return SimpleNamespace(family=family, address=address, netmask="255.255.255.0")

    def state(name):
        return SimpleNamespace(isup=name != "unplugged", flags="up,pointopoint" if name == "vpn" else "up")

    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {name: [*map(entry, each)] for name, each in addresses.items()})
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: state(name) for name in addresses})


def test_every_network_is_announced_as_the_address_that_a_room_can_reach(monkeypatch, capsys):
    everywhere = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 8000), family=socket.AF_INET)
    useless = {"loopback": ["127.0.0.1"], "unplugged": ["192.168.7.7"], "unconfigured": ["169.254.3.4"]}
    adapters(monkeypatch, **useless, docker=["172.17.0.1"], vpn=["10.8.0.6"], wifi=["fe80::1%wifi", "192.168.1.23"])
    assert address_of("0.0.0.0", everywhere) == "http://192.168.1.23:8000/"
    assert capsys.readouterr().err.endswith("try http://172.17.0.1:8000/, http://10.8.0.6:8000/\n")
    adapters(monkeypatch, **useless)
    assert address_of("0.0.0.0", everywhere) == "http://localhost:8000/"
    assert "no network" in capsys.readouterr().err


@pytest.mark.parametrize("own", ["Wi-Fi", "WLAN", "Ethernet"])
@pytest.mark.parametrize("vpn", ["OpenVPN TAP-Windows6", "Tailscale", "wg0", "Ethernet 2"])
def test_on_windows_a_vpn_is_known_without_flags(monkeypatch, own, vpn):
    adapters(monkeypatch, **{vpn: ["10.8.0.6"], own: ["192.168.1.23"]})
    found, hardware = psutil.net_if_addrs(), SimpleNamespace(family=psutil.AF_LINK)
    listed = {name: entries + [hardware] * (name != "wg0") for name, entries in found.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(listed, SimpleNamespace(isup=True, flags="")))
    everywhere = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 8000), family=socket.AF_INET)
    assert address_of("0.0.0.0", everywhere) == "http://192.168.1.23:8000/"


def test_any_other_host_is_announced_as_given():
    with listening("localhost", 0) as listener:
        assert address_of("localhost", listener) == f"http://localhost:{listener.getsockname()[1]}/"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_the_manuals_systemd_unit_allows_all_connections(settings, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/hosting.md").read_text(encoding="utf-8")
    files = int(re.search(r"(?m)^LimitNOFILE=(\d+)$", page)[1])
    monkeypatch.setattr("resource.getrlimit", lambda _: (files, files))
    assert settings()["connection_limit"] == 2000
