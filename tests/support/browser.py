"""Pages in the system's Chromium, at a made-up name: none is a secure context."""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from tests.support.effort import sized
from tests.support.paths import ROOT
from tests.support.process import PATIENCE, ProcessTest
from tests.support.programs import require, require_packages

HOST = "table.test"
PHONE, DESKTOP = {"width": 360, "height": 640}, {"width": 1280, "height": 800}
SIDEWAYS = {"width": 640, "height": 360}
TV_720, TV_1080 = {"width": 1280, "height": 720}, {"width": 1920, "height": 1080}
MODULES = ROOT / "tests/web/node_modules"

_FLAGS = [
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, "
    "EXCLUDE localhost",
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
]
_COLOUR_RULES = ["color-contrast", "link-in-text-block"]
_VIOLATIONS = "async (options) => (await axe.run(options)).violations"
MISFITS = Path(__file__).with_name("browser_misfits.js").read_text()
_TV_FAULTS = Path(__file__).with_name("browser_television.js").read_text()
_NEXT_FRAME = "new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))"

expect.set_options(timeout=PATIENCE * 1000)


def long_name(number):
    """As long as a name may be."""
    return f"{number} Maximiliana Wolfeschlegelsteinhausen-Berg"[:40]


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def open_sheet(page, name):
    """Opens "Players", "Chat" or "Score sheet" from the header of a room."""
    button(page.locator(".bar"), re.compile(f"^{name}")).click()
    return page.get_by_role("dialog", name=name)


def close_sheet(page):
    page.locator("dialog[open] > header button").last.click()


def menu(page, item):
    button(open_sheet(page, "Menu"), item).click()


def result(page):
    return page.locator(".result")


class BrowserTest(ProcessTest):
    """Fails on any console error that is not `expected`, and on any outside request."""

    expected = None

    def setUp(self):
        # The shell draws the same pages for a fraction of the processor time.
        program = shutil.which("chromium") or "chromium-headless-shell"
        program = shutil.which("chromium-headless-shell") or program
        require(program, "chromium-headless-shell")
        require_packages(MODULES.parent)
        super().setUp()
        playwright = sync_playwright().start()
        self.addCleanup(playwright.stop)
        self.browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        super().addCleanup(self.browser.close)
        self.complaints = []

    def addCleanup(self, *arguments, **named):
        """The browser closes first, or a page still loading would miss its server."""
        super().addCleanup(*arguments, **named)
        if hasattr(self, "browser"):
            super().addCleanup(self.browser.close)

    def tearDown(self):
        unexpected = [
            each
            for each in self.complaints
            if not re.search(self.expected or "$^", each)
        ]
        self.assertEqual(unexpected, [])

    def open_server(self, *settings, **named):
        self.server = self.serve("gameserv", *settings, **named)
        self.base = self.server.url.replace("127.0.0.1", HOST)
        return self.server

    def page(self, path="/", viewport=PHONE, **context):
        """A page on a device of its own."""
        device = self.browser.new_context(
            viewport=viewport,
            has_touch=viewport is PHONE,
            # Each frame of an animation is drawn by the processor.
            reduced_motion=sized("reduce", "no-preference"),
            **context,
        )
        device.set_default_timeout(PATIENCE * 1000)
        page = device.new_page()
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on(
            "console", lambda m: m.type == "error" and self.complaints.append(m.text)
        )
        page.on("request", self._check_request)
        if path is not None:
            page.goto(self.base + path)
        return page

    def join(self, room, name, viewport=PHONE, **context):
        page = self.page(f"/r/{room}", viewport, **context)
        self.enter(page, name)
        return page

    def television(self, room, viewport=TV_720, **context):
        page = self.page(f"/r/{room}?tv", viewport, **context)
        expect(page.locator("main[data-seq]")).to_be_visible()
        return page

    def token(self, page):
        return page.evaluate("JSON.parse(localStorage['/seats'])[0][1].token")

    def enter(self, page, name):
        page.locator("input[name=name]").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator("main[data-seq]")).to_be_visible()

    def review(self, page, name):
        """No serious fault for a screen reader, in either colour scheme; and it fits.

        With SCREENSHOTS naming a folder, it also leaves pictures there to look at.
        """
        if not page.evaluate("'axe' in window"):
            page.evaluate((MODULES / "axe-core/axe.min.js").read_text() + ";0")
        for scheme, rules in ("dark", {"runOnly": _COLOUR_RULES}), ("light", {}):
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            found = page.evaluate(_VIOLATIONS, {"resultTypes": ["violations"], **rules})
            serious = [
                (each["id"], [node["html"] for node in each["nodes"][:3]])
                for each in found
                if each["impact"] in ("serious", "critical")
            ]
            self.screenshot(page, name, scheme)
            self.assertEqual(serious, [], f"{name}, {scheme}")
        self.assert_fits(page, name)

    def assert_fits(self, page, name=""):
        """A room does not scroll, and its controls are all on the screen."""
        self.assertEqual(page.evaluate(MISFITS), [], name)

    def assert_television(self, page, name):
        """At 720p and 1080p, nothing scrolls, is cut off, is tiny, or is a control."""
        for viewport in TV_1080, TV_720:
            page.set_viewport_size(viewport)
            page.evaluate(_NEXT_FRAME)
            self.screenshot(page, name)
            if faults := page.evaluate(_TV_FAULTS):
                self.fail("\n".join([f"{name}, {viewport}:", *faults]))

    def screenshot(self, page, name, scheme="light"):
        if folder := os.environ.get("SCREENSHOTS"):
            width = page.viewport_size["width"]
            page.screenshot(path=Path(folder, f"{name}-{width}-{scheme}.png"))

    def _check_request(self, request):
        if urlsplit(request.url).netloc != urlsplit(self.base).netloc:
            self.complaints.append(f"An outside request: {request.url}")
