import random

import pytest

from coach.services import analyses
from games.models import LoggedMove, Table
from games.results import Placing, by_places, by_scores
from games.services import records
from punkbase.errors import Conflict
from tests import factories as make
from tests.ratings.games import finished


def test_places_follow_from_points_as_in_the_engine():
    rng = random.Random(1)
    for _ in range(30):
        game = make.played_game(rng=rng)
        for seat in rng.sample(range(game.rules.players), rng.randrange(3)):
            game = game.forfeit(seat)
        outcome = by_scores(dict(enumerate(game.scores)), game.forfeits)
        assert tuple(outcome.places.values()) == game.places


def test_places_alone_will_do_and_only_their_order_matters():
    outcome = by_places({"a": 1, "b": 1, "c": 2, "d": None}, {"c": 7}, forfeits={"d"})
    assert outcome.placings == (
        Placing("a", 1),
        Placing("b", 1),
        Placing("c", 3, 7),
        Placing("d", 4, None, True),
    )
    with pytest.raises(ValueError, match="'b' has no result"):
        by_scores({"a": 3, "b": None})


@pytest.mark.django_db
@pytest.mark.parametrize("lost", ["everything", "the log", "the last turn", "a turn", "one move"])
def test_a_game_without_its_moves_has_a_result_and_no_deal(client, lost):
    if lost == "everything":
        table = finished(*make.users(3))
    else:
        table = make.finished_table(3)
        moves = LoggedMove.objects.filter(table=table)
        last = max(moves.values_list("turn", flat=True))
        which = {"the last turn": {"turn": last}, "a turn": {"turn": 2}, "one move": {"turn": 2, "seat": 1}}
        moves.filter(**which.get(lost, {})).delete()
    table.refresh_from_db()
    seats = list(table.seats.all())

    shown = client.get(f"/api/v1/tables/{table.id}/").json()
    assert shown["view"] is None
    assert [seat["place"] for seat in shown["seats"]] == list(table.outcome(seats).places.values())
    assert client.get(f"/api/v1/tables/{table.id}/record/").json()["code"] == "no_record"
    for page in (f"/tables/{table.id}/", f"/replays/{table.id}/"):
        assert "Only the result" in client.get(page).text
    assert list(records.records_of(Table.objects.all())) == []
    with pytest.raises(Conflict, match="Only the result"):
        analyses.ask(table, seats[0].user)
