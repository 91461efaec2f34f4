import asyncio
import re
from collections import Counter

import pytest

from punkbase import asgi
from punkbase.asgi import Gate
from punkbase.callers import Budget
from punksite.routing import assemble


class Views:
    """Stands in for Django. A token is its user's number, and `/hang` never answers."""

    def __init__(self, cost=0.0):
        self.cost, self.started = cost, Counter()

    async def __call__(self, scope, receive, send):
        token = dict(scope["headers"]).get(b"authorization", b"")
        self.started[scope["path"]] += 1
        if scope["path"].startswith("/hang"):
            await asyncio.Event().wait()
        status, user_id = 429 if "retry_after" in scope else 200, int(token) if token.isdigit() else None
        await send({"status": status, "cpu_seconds": self.cost, "user_id": user_id})


async def ask(gate, path="/", *, address="10.0.0.1", token=None, body=b"", method="POST"):
    events = []

    async def receive():
        return {"type": "http.request", "body": body}

    async def send(event):
        events.append(event)

    headers = [(b"authorization", str(token).encode())] if token else []
    scope = {"type": "http", "method": method, "path": path, "headers": headers, "client": (address, 1)}
    await gate(scope, receive, send)
    return events[0]["status"]


async def leave_waiting(requests):
    tasks = [asyncio.create_task(request) for request in requests]
    await asyncio.wait(tasks, timeout=0.02)
    return tasks


@pytest.fixture(autouse=True)
def prompt_refusals(settings, monkeypatch):
    settings.PUNK_THROTTLE = True
    monkeypatch.setattr(asgi, "_REFUSAL_SECONDS", 0)


def test_slow_requests_and_uploads_wait_in_a_lane_of_their_own():
    views, slow = Views(), Views()
    gate = Gate(views, {"/hang/hash"}, slow_app=slow)
    kinds = [("/hang/hash", b""), ("/hang/upload", b"x" * 100_000), ("/hang", b"")]
    crowd = [ask(gate, path, address=f"10.0.0.{n}", body=body) for n in range(9) for path, body in kinds]

    asyncio.run(leave_waiting(crowd))

    assert (views.started, slow.started.total()) == ({"/hang": 6}, 2)


def test_a_flood_with_made_up_tokens_delays_no_neighbour_and_is_no_outage():
    views = Views()
    gate = Gate(views)

    async def play():
        await ask(gate, token=7)
        flood = await leave_waiting(ask(gate, "/hang", token=f"made-up-{n}") for n in range(301))
        assert [task.result() for task in flood if task.done()] == [429]
        assert views.started["/hang"] == len(gate.lane._queued_at) == 2
        assert await asyncio.wait_for(ask(gate, token=7), 5) == 200

    asyncio.run(play())


def test_a_costly_caller_goes_to_the_slow_lane_and_is_then_refused():
    views, slow = Views(cost=4), Views(cost=4)
    gate = Gate(views, slow_app=slow)

    async def play():
        return [await ask(gate, token=8) for _ in range(4)] + [await ask(gate, token=9)]

    assert asyncio.run(play()) == [200, 200, 200, 429, 200]
    assert (views.started["/"], slow.started["/"]) == (2, 3)


def test_many_accounts_share_their_address_s_budget():
    gate = Gate(Views(cost=4), address_budget=Budget(burst=6, share=0.5))

    async def play():
        near = [await ask(gate, token=user) for user in (21, 22, 23)]
        return [*near, await ask(gate, token=24, address="10.0.0.2")]

    assert asyncio.run(play()) == [200, 200, 429, 200]


def test_a_budget_comes_back_with_time(monkeypatch):
    now, budget = 100.0, Budget(burst=2, share=0.25)
    monkeypatch.setattr("punkbase.callers.time.monotonic", lambda: now)
    budget.charge("a", 3)
    assert (budget.wait("a"), budget.wait("b")) == (4, 0)

    now += 8
    assert (budget.wait("a"), budget.spent("a")) == (0, 1)


def test_an_upload_has_its_own_limit_and_few_large_ones_are_held_at_once():
    gate = Gate(Views(), uploads={re.compile("/api/sheet|/hang"): 100_000})

    async def upload():
        sent = [("/api/sheet", 100_000), ("/api/sheet", 100_001), ("/api/other", 100_000)]
        assert [await ask(gate, path, body=b"x" * size) for path, size in sent] == [200, 413, 413]
        crowd = await leave_waiting(ask(gate, "/hang") for _ in range(3))
        crowd += await leave_waiting(ask(gate, "/hang", address=f"10.0.1.{n}") for n in range(7))
        assert [at for at, task in enumerate(crowd) if task.done() and task.result() == 429] == [2, 9]

    asyncio.run(upload())


def test_a_long_import_leaves_its_organiser_their_pages_and_can_be_followed_by_another():
    slow = Views()
    site = assemble(Views(), slow)

    async def play():
        await ask(site, token=31)
        slow.cost = 20
        steps = ["/clubs/zemun/imports/", "/clubs/zemun/imports/1/", "/clubs/zemun/"]
        return [await ask(site, path, token=31, body=b"x") for path in steps]

    assert asyncio.run(play()) == [200] * 3
    assert slow.started.total() == 2


@pytest.mark.parametrize(("path", "limits"), [("/static/site.js", True), ("/api/v1/tables/", False)])
def test_a_class_s_files_all_come_and_so_does_anything_with_limits_off(settings, path, limits):
    settings.PUNK_THROTTLE = limits

    async def view(scope, receive, send):
        await asyncio.sleep(0)
        await send({"status": 200})

    async def play():
        site = assemble(view, view)
        return await asyncio.gather(*(ask(site, path, method="GET") for _ in range(1200)))

    assert set(asyncio.run(play())) == {200}
