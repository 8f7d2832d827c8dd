"""A headless browser, driven by WebDriver BiDi. Firefox speaks that itself; Debian has no geckodriver."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import websocket

PROGRAMS = {"chromium": "chromedriver", "firefox": "firefox-esr"}
# The report needs no network, so neither browser is let look up a name.
CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
FIREFOX_SETTINGS = {"network.dns.disabled": True, "network.proxy.type": 0, "dom.w3c_touch_events.enabled": 1}


class Browser:
    def __init__(self, address: str) -> None:
        self.socket = websocket.create_connection(address, timeout=120, suppress_origin=True)
        self.commands = 0
        self.errors: list[str] = []
        self.tab = ""

    def command(self, method: str, **parameters: object) -> Any:
        self.commands += 1
        self.socket.send(json.dumps({"id": self.commands, "method": method, "params": parameters}))
        while (message := json.loads(self.socket.recv())).get("id") != self.commands:
            if message.get("method") == "log.entryAdded" and message["params"]["level"] in ("warn", "error"):
                self.errors.append(message["params"]["text"])
        if message["type"] == "error":
            sys.exit(f"FAILED: {method}: {message['message']}")
        return message["result"]

    def in_tab(self, method: str, **parameters: object) -> Any:
        return self.command(method, context=self.tab, **parameters)

    def evaluate(self, expression: str) -> Any:
        wrapped = f"(async () => JSON.stringify([await ({expression})]))()"
        target = {"context": self.tab}
        done = self.command("script.evaluate", expression=wrapped, target=target, awaitPromise=True)
        if done["type"] != "success":
            sys.exit(f"FAILED: {expression}: {done['exceptionDetails']['text']}")
        return json.loads(done["result"]["value"])[0]


def announced_port(process: subprocess.Popen[bytes], log: Path, pattern: str) -> int:
    deadline = time.monotonic() + 120
    while not (found := re.search(pattern, log.read_text(errors="replace"))):
        if process.poll() is not None or time.monotonic() > deadline:
            sys.exit(f"check-report: the browser did not start:\n{log.read_text(errors='replace')}")
        time.sleep(0.1)
    return int(found[1])


def connect_to_chromium(port: int, profile: Path) -> Browser:
    flags = [*CHROMIUM_FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] * (os.geteuid() == 0))]
    wanted = {"webSocketUrl": True, "goog:chromeOptions": {"args": flags}}
    driver = HTTPConnection("127.0.0.1", port, timeout=120)
    driver.request("POST", "/session", json.dumps({"capabilities": {"alwaysMatch": wanted}}))
    answer = json.load(driver.getresponse())["value"]
    if "error" in answer:
        sys.exit(f"check-report: {answer['message']}")
    return Browser(answer["capabilities"]["webSocketUrl"])


@contextmanager
def running(name: str, profile: Path) -> Iterator[Browser]:
    profile.mkdir()
    log = profile / "log"
    if name == "firefox":
        settings = (f'user_pref("{key}", {json.dumps(value)});\n' for key, value in FIREFOX_SETTINGS.items())
        (profile / "user.js").write_text("".join(settings))
        options = ["--headless", "--no-remote", "--profile", str(profile), "--remote-debugging-port", "0"]
    else:
        options = ["--port=0"]
    with log.open("wb") as output:
        process = subprocess.Popen(
            [PROGRAMS[name], *options],
            stdout=output,
            stderr=output,
            env={**os.environ, "HOME": str(profile)},
            start_new_session=True,
        )
    try:
        if name == "firefox":
            port = announced_port(process, log, r"BiDi listening on ws://[\w.]+:(\d+)")
            browser = Browser(f"ws://127.0.0.1:{port}/session")
            browser.command("session.new", capabilities={})
        else:
            port = announced_port(process, log, r"successfully on port (\d+)")
            browser = connect_to_chromium(port, profile)
        browser.command("session.subscribe", events=["log.entryAdded"])
        browser.tab = browser.command("browsingContext.create", type="tab")["context"]
        yield browser
    finally:
        os.killpg(process.pid, signal.SIGKILL)  # All at once, or some go on writing the profile.
        process.wait()
