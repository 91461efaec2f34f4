"""Every route, as every kind of onlooker, during a live game.

Looking for a card in a page proves nothing, since any page has small numbers. So each route is read twice,
with all the hidden cards changed in between: whatever differs has leaked.
"""

import itertools
import re

import orjson
import pytest
from django.contrib import admin
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from games.engine import Game, commitment_of, new_seed
from games.models import LiveGame, LoggedMove, Table
from games.services import store
from tests import factories as make
from tests.tournaments import events

pytestmark = pytest.mark.django_db

_CHANGES_BY_ITSELF = re.compile(
    r'name="csrfmiddlewaretoken" value="\w+"|(data-now=|"now": ?)"[^"]+"|data-csrf="\w+"'
)


def routes(patterns, prefix=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            if each.app_name != "admin":
                yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


def paths(table, tournament, victim):
    """Each route with the live game's names in it. A parameter that is not listed here fails the test."""
    entry = events.entry_of(tournament, victim).pk
    values = {
        "id": [table.id, tournament.id],
        "tournament_id": [tournament.id],
        "name": [victim.username],
        "slug": ["standard"],
        "ladder": ["main"],
        **{
            name: [entry]
            for name in ("entry", "entry_id", "announcement", "players", "key", "uidb64", "token")
        },
    }
    for route in routes(get_resolver().url_patterns):
        names = re.findall(r"<(?:\w+:)?(\w+)>", route)
        for chosen in itertools.product(*(values[name] for name in names)):
            yield "/" + re.sub(r"<[^>]+>", "{}", route.lstrip("^")).format(*chosen)
    yield f"/replays/?player={victim.username}&tournament={tournament.id}"
    yield f"/replays/download/?player={victim.username}"
    yield "/admin/"
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield reverse(f"{name}_changelist")
        for pk in model.objects.values_list("pk", flat=True)[:4]:
            yield from (reverse(f"{name}_{page}", args=[pk]) for page in ("change", "history", "delete"))


def read(client, path):
    answer = client.get(path)
    assert answer.status_code < 500, path
    body = b"".join(answer.streaming_content) if answer.streaming else answer.content
    return answer.status_code, _CHANGES_BY_ITSELF.sub("", body.decode())


def change_hidden_cards(table, but_seat):
    """Another seed, other hands for all but one seat, and another face-down card."""
    running, seed = store.read(table.id), new_seed()
    old = running.game.hands
    hands = tuple(hand if seat == but_seat else (7,) * len(hand) for seat, hand in enumerate(old))
    dealt = running.game.rounds[0]._replace(hands=Game.start(running.game.rules, seed).hands)
    running.game = running.game._replace(seed=seed, hands=hands, rounds=(dealt,))
    LiveGame.objects.filter(pk=table.id).update(
        position=orjson.dumps(running.position(with_seed=True)),
        laid={seat: {**laid, "move": 7} for seat, laid in running.laid_json().items()},
    )
    LoggedMove.objects.filter(table=table, turn=running.game.turn).update(card=7)
    Table.objects.filter(pk=table.id).update(seed=seed)


def test_no_route_shows_a_hidden_card_the_seed_or_an_email(worker, settings, monkeypatch):
    settings.PUNK_THROTTLE = False
    people = [make.user(email=f"private{number}@example.org") for number in range(4)]
    tournament = events.begin(events.event(people), worker)
    [table] = events.playing(tournament)
    victim, rival = make.seated(table)[:2]
    make.play_turn(table)
    make.move(table, 0, store.read(table.id).game.hands[0][0])
    assert commitment_of(table.seed) == table.commitment

    staff = make.user(is_staff=True, is_superuser=True)
    clients = {"stranger": Client()}
    for role, user in {"spectator": make.user(), "rival": rival, "staff": staff}.items():
        clients[role] = Client()
        clients[role].force_login(user)
    everything = [path for path in paths(table, tournament, victim) if not path.startswith("/api/schema")]
    visits = [
        (role, path) for role in clients for path in everything if role == "staff" or "/admin/" not in path
    ]
    own = Client()
    own.force_login(victim)
    table_paths = [f"/api/v1/tables/{table.id}/", f"/tables/{table.id}/"]

    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    before = {(role, path): read(clients[role], path) for role, path in visits}
    own_before = [read(own, path) for path in table_paths]
    change_hidden_cards(table, but_seat=1)

    for (role, path), (status, body) in before.items():
        assert table.seed not in body, (role, path)
        assert role == "staff" or victim.email not in body, (role, path)
        assert read(clients[role], path) == (status, body), (role, path)
    # The comparison can fail: it sees the change where the cards are meant to show.
    assert all(read(own, path) != seen for path, seen in zip(table_paths, own_before, strict=True))
    assert sum(status == 200 for status, _body in before.values()) > 200
