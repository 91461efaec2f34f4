import random
from dataclasses import replace

import pytest

from coach.estimate.choices import Choice
from coach.services import hints
from coach.services.hints import hint
from games.models import Table
from games.services import house, play
from games.services.state import load_table
from tests import factories as make
from tests.coach.estimate.test_choices import with_other_hidden_cards

pytestmark = pytest.mark.django_db


def ask(table, user):
    return make.api(user).get(f"/api/v1/tables/{table.id}/hint/")


def test_a_whole_game_can_be_played_on_hints():
    table = make.table(1, bots=["easy"], rated=False)
    client, kinds = make.api(table.creator), set()
    while (answer := ask(table, table.creator)).status_code == 200:
        given = answer.json()
        kinds |= given["move"].keys()
        assert given["move"] == given["choices"][0]["move"]
        assert given["detail"].startswith("Best to " if given["choices"][1:] else "You have only one")
        moved = client.post(f"/api/v1/tables/{table.id}/moves/", {"turn": given["turn"], **given["move"]})
        assert moved.status_code == 200
        assert ask(table, table.creator).json()["code"] == "already_moved"
        house.move_bots(table.id)
    assert kinds == {"card", "keep"}
    assert (answer.status_code, load_table(table.id).table.status) == (409, "finished")


@pytest.mark.parametrize(("noise", "ending"), [(0.1, "Another choice may be as good."), (0.03, None)])
def test_a_choice_within_the_noise_is_not_promised_to_be_as_good(monkeypatch, noise, ending):
    def weighed(seen):
        return [Choice(seen["hand"][0], 0.5, 0, 0.5), Choice(seen["hand"][-1], 0.41, noise, 0.5)]

    monkeypatch.setattr(hints, "weigh_quickly", weighed)
    table = make.table(1, bots=["easy"], rated=False)
    detail = ask(table, table.creator).json()["detail"]
    assert detail.endswith(ending) if ending else "Another choice" not in detail


def test_no_other_running_game_offers_one():
    rated = make.table(1, bots=["easy"], rated=True)
    shared = make.table(2, bots=["easy"], rated=False)
    in_event = make.table(1, bots=["easy"], rated=False)
    Table.objects.filter(pk=in_event.id).update(event="cup")
    for table in (rated, shared, in_event):
        answer = ask(table, table.creator)
        assert (answer.status_code, answer.json()["code"]) == (403, "no_hints")


def test_only_the_player_gets_one():
    table = make.table(1, bots=["easy"], rated=False)
    assert ask(table, None).status_code == 401
    assert ask(table, make.user(is_staff=True, is_superuser=True)).json()["code"] == "not_seated"
    play.resign(table.id, table.creator)
    assert ask(table, table.creator).status_code == 409


def test_a_hint_knows_neither_the_other_hands_nor_the_cards_laid_face_down():
    table = make.table(1, bots=["easy"] * 3, rated=False)
    state, user = load_table(table.id), table.creator_id
    first = hint(state, user)
    game = with_other_hidden_cards(state.game, state.seat_of(user).position, random.Random(1))
    assert hint(replace(state, running=replace(state.running, game=game)), user) == first
    house.move_bots(table.id)
    assert hint(load_table(table.id), user) == first
