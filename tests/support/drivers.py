"""Debian's Firefox and WebKit (Safari's engine), which Playwright cannot drive, and its Caddy as a real proxy."""

import base64
import http.client
import io
import json
import os
import shutil
import socket
import ssl
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from desktop import virtual_screen
from PIL import Image
from waiting import PATIENCE, eventually

LOOPBACK = "127.0.0.1"
# Firefox is to contact nobody. As a second fence, it looks up no name, and its proxy is a port of ours that refuses.
QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.proxy.http": LOOPBACK,
    "network.proxy.ssl": LOOPBACK,
    "network.proxy.type": 1,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
NO_REMOTE_SETTINGS = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # else it ignores the last of those
CADDYFILE = """{{
    admin off
    log {{
        level ERROR
    }}
    auto_https disable_redirects
    skip_install_trust
    servers {{
        protocols h1 h2
    }}
}}
https://{host}:{port} {{
    bind {host}
    tls internal
    redir /fairness /fairness/
    handle_path /fairness/* {{
        reverse_proxy {behind}
    }}
}}
"""


class RefusedError(OSError):
    """The browser could not do that, as when a page is just loading."""


class Browser:
    def __init__(self, send):
        """`send` takes a command as Firefox names it, the same as WebDriver's address, and its arguments."""
        self._send = send

    def open(self, address):
        self._send("Navigate", "POST url", url=address)

    def value(self, expression, *arguments):
        return self._send("ExecuteScript", "POST execute/sync", script=f"return {expression}", args=arguments)

    def shows(self, words):
        try:
            eventually(lambda: self.value("document.body.innerText.includes(arguments[0])", words))
        except TimeoutError:
            pytest.fail(f"{words!r} is not in {self.value('document.body.innerText')!r}")

    def click(self, *names):
        """Each button, link or choice of that name, once it is there and enabled."""
        find = """document.readyState === "complete" && [...document.querySelectorAll("button:enabled, a, label")].find(
            one => (one.getAttribute("aria-label") ?? one.innerText).trim() === arguments[0] && one.offsetWidth
                && !one.closest("[inert], :disabled"))"""
        for name in names:
            eventually(lambda name=name: self._on(self.value(find, name), "ElementClick", "click"))

    def type(self, selector, text):
        find = 'document.readyState === "complete" && document.querySelector(arguments[0])'
        eventually(lambda: self._on(self.value(find, selector), "ElementSendKeys", "value", text=text))

    def picture(self):
        png = base64.b64decode(self._send("TakeScreenshot", "GET screenshot", full=False))
        return Image.open(io.BytesIO(png))

    def _on(self, element, command, address, **arguments):
        if element:
            (key,) = element.values()
            self.value('arguments[0].scrollIntoView({block: "center"})', element)  # or a sticky footer may cover it
            self._send(command, f"POST element/{key}/{address}", id=key, **arguments)
        return element


@contextmanager
def firefox():
    """Debian has no geckodriver, so this speaks to Firefox as that would: each message is its length and some JSON."""

    def receive():
        return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1) or b":", b":")))))

    def send(command, _, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        line.sendall(b"%d:%s" % (len(message), message))
        *_, error, result = receive()
        if error:
            raise RefusedError(error["message"])
        return result.get("value")

    profile = Path("firefox").absolute()
    profile.mkdir()
    with _a_port_that_refuses() as port:
        keys = QUIET_FIREFOX | {"network.proxy.http_port": port, "network.proxy.ssl_port": port, "marionette.port": 0}
        (profile / "user.js").write_text("".join(f'user_pref("{key}", {json.dumps(keys[key])});\n' for key in keys))
        options = "--marionette", "--no-remote", "--profile", profile, "--width", "800", "--height", "900"
        with _a_screen() as screen, _running("firefox-esr", *options, DISPLAY=screen, **NO_REMOTE_SETTINGS):
            address = LOOPBACK, int(eventually((profile / "MarionetteActivePort").read_text))
            with socket.create_connection(address, PATIENCE) as line, line.makefile("rb") as stream:
                receive()
                send("NewSession", "", acceptInsecureCerts=True)
                yield Browser(send)


@contextmanager
def webkit():
    def ask(method, path, body):
        with closing(http.client.HTTPConnection(LOOPBACK, port, timeout=PATIENCE)) as line:
            line.request(method, path, json.dumps(body) if method == "POST" else None)
            reply = line.getresponse()
            value = json.load(reply)["value"]
        if reply.status != 200:
            raise RefusedError(value)
        return value

    def send(_, request, **arguments):
        method, path = request.split()
        return ask(method, f"/session/{session['sessionId']}/{path}", arguments)

    with _a_screen() as screen, _listening("WebKitWebDriver", lambda port: [f"--port={port}"], DISPLAY=screen) as port:
        session = ask("POST", "/session", {"capabilities": {"alwaysMatch": {"acceptInsecureCerts": True}}})
        send("", "POST window/rect", width=500, height=900)
        yield Browser(send)


@contextmanager
def behind_caddy(address):
    """The same site with HTTPS, under a path."""

    def arguments(port):
        Path("Caddyfile").write_text(CADDYFILE.format(host=LOOPBACK, port=port, behind=urlsplit(address).netloc))
        return ["run"]

    def certificate():
        """Caddy listens before it has made one."""
        return ssl.get_server_certificate((LOOPBACK, port), timeout=PATIENCE)

    with _listening("caddy", arguments) as port:
        eventually(certificate)
        yield f"https://{LOOPBACK}:{port}/fairness/"


def _needed(program):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{program} is not on the PATH")
    return program


def _a_screen():
    _needed("Xvfb")
    return virtual_screen("1024x1024")


@contextmanager
def _a_port_that_refuses():
    """The system gives it to nobody else meanwhile. A program that is told its number may still listen on it."""
    with socket.socket() as held:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind((LOOPBACK, 0))
        yield held.getsockname()[1]


@contextmanager
def _listening(program, arguments, **environment):
    with _a_port_that_refuses() as port, _running(program, *arguments(port), **environment) as process:
        eventually(lambda: any(one.laddr.port == port for one in process.net_connections()))
        yield port


@contextmanager
def _running(program, *arguments, **environment):
    """With a home of its own. At the end, all that it has started is stopped too."""
    home = Path(f"{_needed(program)}-home").absolute()
    home.mkdir()
    ours = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "WAYLAND_"))}
    with psutil.Popen([program, *arguments], env=ours | environment | {"HOME": str(home)}) as process:
        try:
            yield process
        finally:
            for each in (*process.children(recursive=True), process):
                with suppress(psutil.NoSuchProcess):
                    each.kill()
