"""The system's Firefox and WebKit, behind the few calls that a test needs.

Playwright drives only its own builds of them. Firefox is driven by WebDriver BiDi,
which is built into it (Debian has no geckodriver), and WebKit by Selenium.
"""

import json
import os
import subprocess
from base64 import b64decode
from contextlib import suppress
from itertools import count
from shutil import which

from selenium import webdriver
from selenium.common import NoSuchFrameException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from websockets.sync.client import connect

from tests.support.browser import PHONE
from tests.support.children import spawn
from tests.support.process import PATIENCE, until
from tests.support.programs import require

_CENTRE = """(() => {
    const found = [...document.querySelectorAll("button, a, input, summary")].find(
        (each) => each.getClientRects().length && !each.disabled && new RegExp(%s).test(
            each.getAttribute("aria-label") ?? (each.name || each.textContent.trim())));
    const opening = document.getAnimations().some((each) => each.effect.target.open);
    if (!found || opening) return null;
    found.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = found.getBoundingClientRect();
    return [Math.round(x + width / 2), Math.round(y + height / 2)];
})()"""
_UNSEEN_ANIMATION = """document.body.animate(
    { opacity: [1, 0.999] },
    { duration: 1000, iterations: Infinity, easing: "steps(4)" })"""


class _Engine:
    def tap(self, pattern):
        """A real click on the control whose name matches, once there is one."""
        centre = _CENTRE % json.dumps(pattern)
        self.click_at(*until(lambda: self.evaluate(centre), f"the control {pattern}"))

    def wait_for(self, expression):
        return until(lambda: self.evaluate(expression), expression)

    def wait_for_text(self, text, present=True):
        found = f"document.body?.innerText.includes({json.dumps(text)})"
        self.wait_for(f"{found} === {json.dumps(present)}")


def _start(test, *arguments, **named):
    process = spawn(
        arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **named
    )
    test.addCleanup(process.wait, PATIENCE)
    test.addCleanup(process.terminate)


class Firefox(_Engine):
    def __init__(self, test):
        require("firefox-esr", "firefox-esr")
        profile = test.folder / "firefox"
        profile.mkdir()
        (profile / "user.js").write_text('user_pref("network.proxy.type", 0);\n')
        flags = ["--headless", "--no-remote", "--remote-debugging-port=0"]
        home = os.environ | {"HOME": str(profile)}
        _start(test, "firefox-esr", *flags, "--profile", profile, env=home)
        file = profile / "WebDriverBiDiServer.json"
        address = json.loads(
            until(lambda: file.exists() and file.read_text(), "Firefox", 4 * PATIENCE)
        )
        url = "ws://{ws_host}:{ws_port}/session".format(**address)
        self._socket = connect(url, proxy=None, max_size=None).__enter__()
        test.addCleanup(self._socket.close)
        self._ids = count(1)
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.create", type="tab")["context"]
        self._call("browsingContext.setViewport", context=self._tab, viewport=PHONE)

    def goto(self, url):
        self._call(
            "browsingContext.navigate", context=self._tab, url=url, wait="complete"
        )

    def evaluate(self, expression):
        """None while the page is being replaced."""
        answer = self._send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target={"context": self._tab},
            awaitPromise=True,
        ).get("result", {})
        assert "exceptionDetails" not in answer, answer
        return json.loads(answer["result"]["value"]) if answer else None

    def click_at(self, x, y):
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", "x": x, "y": y}, *press])

    def press(self, keys):
        strokes = [(kind, key) for key in keys for kind in ("keyDown", "keyUp")]
        self._perform("key", [{"type": kind, "value": key} for kind, key in strokes])

    def save_picture(self, path):
        answer = self._call("browsingContext.captureScreenshot", context=self._tab)
        path.write_bytes(b64decode(answer["data"]))

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._call("input.performActions", context=self._tab, actions=[source])

    def _call(self, method, **params):
        answer = self._send(method, **params)
        assert answer["type"] == "success", answer
        return answer["result"]

    def _send(self, method, **params):
        request = {"id": next(self._ids), "method": method, "params": params}
        self._socket.send(json.dumps(request))
        return json.loads(self._socket.recv(4 * PATIENCE))


class WebKit(_Engine):
    def __init__(self, test):
        require("WebKitWebDriver", "webkit2gtk-driver")
        require("Xvfb", "xvfb")
        environment = os.environ | {
            "DISPLAY": _start_display(test),
            "HOME": str(test.folder),
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            "no_proxy": "*",
        }
        options = webdriver.WebKitGTKOptions()
        options.ignore_local_proxy_environment_variables()
        service = webdriver.WebKitGTKService(which("WebKitWebDriver"), env=environment)
        self._driver = webdriver.WebKitGTK(options=options, service=service)
        test.addCleanup(self._driver.quit)
        frame = self.evaluate("outerHeight - innerHeight")
        self._driver.set_window_size(PHONE["width"], PHONE["height"] + frame)

    def goto(self, url):
        self._driver.get(url)

    def evaluate(self, expression):
        """None if the page was replaced meanwhile, so that the caller asks again."""
        with suppress(NoSuchFrameException):
            return self._driver.execute_script(f"return {expression}")

    def click_at(self, x, y):
        actions = ActionBuilder(self._driver, duration=0)
        actions.pointer_action.move_to_location(x, y).click()
        actions.perform()

    def press(self, keys):
        webdriver.ActionChains(self._driver).send_keys(keys).perform()

    def save_picture(self, path):
        """WebKit waits for the next frame, and a page at rest draws none."""
        self.evaluate(f"void (window.stir = {_UNSEEN_ANIMATION})")
        self._driver.save_screenshot(path)
        self.evaluate("stir.cancel()")


def _start_display(test):
    """WebKitGTK has no headless mode. Xvfb picks a free display and tells us which."""
    reader, writer = os.pipe()
    flags = ["-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    _start(test, "Xvfb", "-displayfd", str(writer), *flags, pass_fds=[writer])
    os.close(writer)
    with open(reader) as number:
        return f":{number.readline().strip()}"
