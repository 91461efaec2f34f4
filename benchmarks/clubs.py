"""A club of 500 members and 20,000 games on a real site: python -m benchmarks.clubs"""

import statistics
import tempfile
import time
from collections.abc import Callable
from typing import Any

import httpx

from benchmarks.sheets import GAMES, MEMBERS, as_csv, as_workbook, made_up_sheets
from tests.sites import PASSWORD, Site, wait_for


def main() -> None:
    rows, _by_game = made_up_sheets()
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        api = site.sign_up()
        for kind, sheet in (("xlsx", as_workbook(rows)), ("CSV", as_csv(rows))):
            club = f"clubs/{api.post('clubs/', json={'name': kind, 'private': True}).json()['id']}/"
            upload = _import(api, club, kind, sheet)
        _correct_oldest(site, api, club)
        _pages(site, api, club)
        started = time.monotonic()
        api.post(f"{upload}undo/").raise_for_status()
        _until(lambda: not _ladder(api, club))
        print(f"Undo, until the ladder is empty: {time.monotonic() - started:.1f} s")


def _import(api: Any, club: str, kind: str, sheet: bytes) -> str:
    started = time.monotonic()
    preview = api.post(f"{club}imports/", content=sheet).raise_for_status().json()
    assert (preview["games"], len(preview["new_members"])) == (GAMES, MEMBERS)
    read, upload, progress = time.monotonic(), f"{club}imports/{preview['id']}/", set()

    def is_applied() -> bool:
        state = api.get(upload).json()
        progress.add(state["progress"])
        return bool(state["status"] == "applied")

    api.post(f"{upload}apply/").raise_for_status()
    _until(is_applied)
    stored = time.monotonic()
    _until(lambda: sum(row["games"] for row in _ladder(api, club)) == 4 * GAMES)
    print(
        f"Import of {kind}, until it is on the ladder: {time.monotonic() - started:.1f} s "
        f"(preview {read - started:.1f}, storing {stored - read:.1f}, with {len(progress)} steps of progress)"
    )
    return upload


def _correct_oldest(site: Site, api: Any, club: str) -> None:
    query = "SELECT id FROM clubs_result WHERE club_id = %s ORDER BY played_at, id LIMIT 1"
    result = f"{club}results/{site.sql(query, [club.split('/')[1]])[0][0]}/"
    seats = [
        {"member": seat["member"], "place": 5 - seat["place"]} for seat in api.get(result).json()["seats"]
    ]
    before, started = _ladder(api, club), time.monotonic()
    api.patch(result, json={"reason": "Upside down", "seats": seats}).raise_for_status()
    _until(lambda: _ladder(api, club) != before)
    print(f"A correction to the oldest game, until it is on the ladder: {time.monotonic() - started:.1f} s")


def _pages(site: Site, api: Any, club: str) -> None:
    busiest = max(_ladder(api, club), key=lambda row: row["games"])["member"]
    pages = [
        "",
        "ladder/",
        "results/",
        "members/",
        f"members/{busiest}/",
        f"members/{busiest}/?all=1",
        "imports/",
    ]
    with httpx.Client(base_url=site.url, trust_env=False) as browser:
        token = browser.get("/accounts/sign-in/").cookies["csrftoken"]
        form = {"username": api.username, "password": PASSWORD, "csrfmiddlewaretoken": token}
        browser.post("/accounts/sign-in/", data=form)
        for path in [*(f"/{club}{page}" for page in pages), f"/api/v1/{club}ladder/"]:
            times = [browser.get(path).raise_for_status().elapsed.total_seconds() * 1000 for _ in range(11)]
            print(f"{path:<48} median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


def _ladder(api: Any, club: str) -> list[dict[str, Any]]:
    return list(api.get(f"{club}ladder/").json()["results"])


def _until(condition: Callable[[], bool]) -> None:
    wait_for(condition, 200, "the club", step=0.2)


if __name__ == "__main__":
    main()
