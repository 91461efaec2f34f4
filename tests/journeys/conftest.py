"""A real site and a real browser. Journeys share the site, so each makes up names of its own."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.journeys.browsers import HOST
from tests.push_service import PushService
from tests.sites import PASSWORD, Site

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_QUIET = ("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update")
# Chromium reads only the last --disable-features, so the first lines repeat Playwright's. Without the last,
# each person's browser would load the pages of an address bar that nobody sees, for a second of CPU.
_FEATURES_OFF = """
    AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades LensOverlay MediaRouter
    HttpsFirstBalancedModeAutoEnable PaintHolding SuppressFullscreenFromUnfocusedView TcpPortRandomizationWin
    ThirdPartyStoragePartitioning AvoidCorsURLLoaderRestartOnRedirect OptimizationHints AimEnabled
    NetworkTimeServiceQuerying PreconnectToSearch
    WebUIOmniboxPopup WebUIOmniboxAimPopup SpareRendererForSitePerProcess
"""
_PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
_DESKTOP = {"viewport": {"width": 1280, "height": 800}}
_PATIENCE_MS = 30_000


@pytest.fixture(scope="session")
def push_service():
    with PushService() as service:
        yield service


@pytest.fixture(scope="package")
def site(tmp_path_factory, migrated, push_service):
    env = {"PUNK_ALLOWED_HOSTS": f"127.0.0.1 localhost {HOST}", **push_service.env}
    with Site(tmp_path_factory.mktemp("journeys"), data=migrated, env=env) as site:
        yield site


@pytest.fixture(autouse=True)
def _no_server_errors(request):
    if "site" not in request.fixturenames:
        yield
        return
    site = request.getfixturevalue("site")
    before = len(site.log)
    yield
    logged = site.log[before:]
    assert "Traceback" not in logged, f"the site logged an error:\n{logged}"


@pytest.fixture(scope="session")
def _chromium():
    names = [os.environ["PUNK_CHROMIUM"]] if os.environ.get("PUNK_CHROMIUM") else _BROWSERS
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    reason = "no Chromium: install it, or set PUNK_CHROMIUM to a Chrome or Chromium program"
    return pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


# Not for the whole session: Playwright keeps an event loop running, beside which Django refuses to query.
@pytest.fixture(scope="package")
def browser(_chromium):
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        arguments = [*_QUIET, f"--disable-features={','.join(_FEATURES_OFF.split())}"]
        browser = playwright.chromium.launch(executable_path=_chromium, args=arguments)
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser, site):
    """`open_page(path, phone=False, user=None, allow=(), **context options)` is one person's browser.

    `user` is a name from `site.sign_up()` to sign in as. A console error, an uncaught exception or a breach
    of the Content-Security-Policy fails the test, unless it has one of the texts in `allow`, such as "404".
    """
    contexts, problems = [], []

    def open_page(path="/", *, phone=False, user=None, allow=(), **options):
        def note(text):
            if not any(allowed in text for allowed in allow):
                problems.append(text)

        def on_console(message):
            if message.type == "error":
                note(f"{message.text} ({message.location.get('url')})")

        options = {**(_PHONE if phone else _DESKTOP), "locale": "en-GB", "timezone_id": "UTC", **options}
        # Playwright can't intercept a page that a service worker fetches.
        options.setdefault("service_workers", "block")
        context = browser.new_context(base_url=site.url, **options)
        contexts.append(context)
        context.set_default_timeout(_PATIENCE_MS)
        context.on("console", on_console)
        context.on("weberror", lambda error: note(error.error.stack or error.error.message))
        if user:
            _sign_in(context, user)
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    found = list(problems)
    for context in contexts:
        context.close()
    assert not found, "the browser reported:\n" + "\n".join(found)


def _sign_in(context, username):
    path = "/accounts/sign-in/"
    context.request.get(path)
    csrf = next(cookie["value"] for cookie in context.cookies() if cookie["name"] == "csrftoken")
    form = {"username": username, "password": PASSWORD, "csrfmiddlewaretoken": csrf}
    assert context.request.post(path, form=form, max_redirects=0).status == 302, f"{username} can't sign in"


@pytest.fixture(scope="session")
def axe():
    """`axe(page)` fails on any accessibility violation in the page as it stands."""
    engine = Axe()

    def check(page):
        results = engine.run(page)
        assert results.violations_count == 0, f"{page.url}\n{results.generate_report()}"

    return check
