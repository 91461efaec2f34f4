"""What a first visit to a ten-seat table downloads: python -m benchmarks.table_weight"""

import os
import shutil
import tempfile

from playwright.sync_api import sync_playwright

from tests.sites import Site

_SIZES = "performance.getEntries().filter(entry => entry.transferSize).map(entry => entry.transferSize)"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site, sync_playwright() as playwright:
        wanted = {"variant": "standard", "players": 10, "bots": ["easy"] * 9, "move_seconds": 600}
        table = site.sign_up().post("tables/", json=wanted).json()["id"]
        program = os.environ.get("PUNK_CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program)
        for language in ("en", "sr-Latn"):
            page = browser.new_page(locale=language)
            page.goto(f"{site.url}/tables/{table}/", wait_until="networkidle")
            sizes = page.evaluate(_SIZES)
            print(f"{language}: {sum(sizes) / 1000:.0f} KB in {len(sizes)} requests")
        browser.close()


if __name__ == "__main__":
    main()
