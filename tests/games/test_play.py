"""Moves through the API, as the contract gives them."""

import pytest

from games.engine import verify_record
from games.models import LiveGame, LoggedMove
from games.services import play
from games.services.state import load_table
from punkbase.errors import Conflict
from tests import factories as make

pytestmark = pytest.mark.django_db


@pytest.fixture
def table():
    return make.table(3)


def post(table, seat, body):
    return make.api(make.seated(table)[seat]).post(f"/api/v1/tables/{table.id}/moves/", body)


def seen(table, seat=None):
    caller = None if seat is None else make.seated(table)[seat]
    return make.api(caller).get(f"/api/v1/tables/{table.id}/").json()


def test_a_move_shows_only_to_its_seat_until_the_turn_resolves(table):
    before = seen(table, 0)
    card = before["view"]["hand"][0]

    assert post(table, 0, {"turn": 1, "card": card}).status_code == 200

    own, other = seen(table, 0), seen(table, 1)
    assert own["view"]["move"] == {"card": card}
    assert own["view"]["hand"] == before["view"]["hand"]
    assert (other["view"]["move"], other["view"]["waiting"]) == (None, [1, 2])
    assert own["version"] == before["version"]

    cards = [card, make.move(table, 1), make.move(table, 2)]
    after = seen(table)
    assert after["view"]["history"][0]["tricks"][0]["cards"] == cards
    assert (after["view"]["turn"], after["view"]["hand"], after["view"]["seat"]) == (2, None, None)
    assert after["version"] > before["version"]


def test_the_same_move_again_is_accepted_and_another_is_refused(table):
    hand = load_table(table.id).game.hands[0]
    first, other = {"turn": 1, "card": hand[0]}, {"turn": 1, "card": hand[-1]}
    post(table, 0, first)

    for advance, code in [
        (None, "already_moved"),
        (make.play_turn, "stale_turn"),
        (make.finish, "game_over"),
    ]:
        if advance:
            advance(table)
        assert post(table, 0, first).status_code == 200
        refused = post(table, 0, other)
        assert (refused.status_code, refused.json()["code"]) == (409, code)
    assert LoggedMove.objects.get(table=table, turn=1, seat=0).card == hand[0]


def test_a_keep_in_another_order_is_the_same_keep(table):
    for _ in range(3):
        make.play_turn(table)
    hand = list(load_table(table.id).game.hands[0])

    assert post(table, 0, {"turn": 4, "keep": hand}).status_code == 200
    assert post(table, 0, {"turn": 4, "keep": hand[::-1]}).status_code == 200
    assert post(table, 0, {"turn": 4, "keep": []}).status_code == 409
    assert seen(table, 0)["view"]["move"] == {"keep": hand}


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        ({"turn": 1, "card": 8}, 400, "not_in_hand"),
        ({"turn": 1, "card": 10**18}, 400, "not_in_hand"),
        ({"turn": 1, "keep": []}, 400, "card_expected"),
        ({"turn": 1, "card": "3"}, 400, "malformed"),
        ({"turn": 1, "card": True}, 400, "malformed"),
        ({"turn": 1, "card": 1, "keep": []}, 400, "malformed"),
        ({"turn": 1}, 400, "malformed"),
        ({"card": 1}, 400, "malformed"),
        ({"turn": 10**12, "card": 1}, 400, "malformed"),
        ([1], 400, "malformed"),
        ({"turn": 2, "card": 1}, 409, "future_turn"),
    ],
)
def test_a_bad_move_names_its_fault_and_stores_nothing(table, body, status, code):
    answer = post(table, 0, body)

    assert (answer.status_code, answer.json()["code"]) == (status, code)
    assert not LoggedMove.objects.exists()


def test_only_a_seated_player_of_a_started_game_moves(table):
    path, body = f"/api/v1/tables/{table.id}/moves/", {"turn": 1, "card": 1}

    assert make.api().post(path, body).status_code == 401
    assert make.api(make.user()).post(path, body).status_code == 403
    assert post(make.table(1, empty=2), 0, body).json()["code"] == "not_started"


def test_a_move_from_an_out_of_date_state_is_judged_by_the_stored_game(table):
    stale = load_table(table.id)
    make.play_turn(table)
    played = LoggedMove.objects.get(table=table, turn=1, seat=0).card
    user_id = stale.seats[0].user_id

    with pytest.raises(Conflict):
        play.make_move(stale, user_id, 1, next(card for card in stale.game.hands[0] if card != played))
    play.make_move(stale, user_id, 2, load_table(table.id).game.hands[0][0])

    assert load_table(table.id).running.waiting == [1, 2]


def test_every_move_is_logged_with_who_made_it():
    table = make.table(2, bots=["easy"])
    first, second = (seat for seat in table.seats.all() if seat.user)
    make.play_turn(table)
    play.resign(table.id, second.user)
    make.finish(table)

    makers = {(move.seat, move.turn == 1): move.made_by for move in table.moves.all()}
    assert makers[first.position, True] == makers[first.position, False] == "player"
    assert (makers[second.position, True], makers[second.position, False]) == ("player", "clock")
    assert makers[table.seats.get(bot="easy").position, False] == "bot"
    assert table.moves.count() == 3 * load_table(table.id).game.turn
    assert all(table.started_at <= move.made_at <= table.finished_at for move in table.moves.all())


@pytest.mark.parametrize(
    ("slug", "people", "bots"), [("standard", 2, 0), ("no-keeping", 1, 3), ("face-down", 2, 1)]
)
def test_a_finished_game_gives_a_true_record(slug, people, bots):
    table = make.table(people, bots=["easy"] * bots, slug=slug)
    path = f"/api/v1/tables/{table.id}/record/"
    commitment = seen(table)["commitment"]
    assert make.api().get(path).status_code == 409

    make.finish(table)

    record, final = make.api().get(path).json(), seen(table)
    assert list(verify_record(record).scores) == final["view"]["scores"]
    assert record["commitment"] == commitment
    assert record["places"] == [seat["place"] for seat in final["seats"]]
    assert (final["status"], final["deadline"], final["view"]["waiting"]) == ("finished", None, [])
    assert not LiveGame.objects.exists()


def test_whoever_resigns_becomes_a_spectator_and_cannot_probe_for_the_hidden_card(table):
    path = f"/api/v1/tables/{table.id}/resign/"
    client = make.api(make.seated(table)[0])

    answer = client.post(path).json()

    assert answer["view"] == seen(table)["view"]
    assert (answer["seats"][0]["forfeit"], answer["view"]["waiting"]) == ("resigned", [1, 2])
    assert {post(table, 0, {"turn": 1, "card": card}).json()["code"] for card in range(1, 9)} == {"forfeited"}
    assert client.post(path).json()["version"] == answer["version"]
    make.finish(table)
    assert (table.seats.get(position=0).place, table.seats.get(position=0).forfeit_turn) == (3, 1)


def test_a_game_that_everyone_forfeits_ends_at_once_and_counts_for_nothing(table):
    for _ in range(3):
        make.pass_time(table, 33)
        make.sweep()

    table.refresh_from_db()
    assert (table.status, table.abandoned, table.counts) == ("finished", True, False)
    assert verify_record(make.api().get(f"/api/v1/tables/{table.id}/record/").json()).forfeits == (0, 1, 2)


def test_moves_at_several_tables_are_stored_by_one_statement(table, django_assert_num_queries):
    whole, begun, stale = (load_table(each.id) for each in (table, make.table(3), make.table(3)))
    make.move(stale.table, 2)

    def attempt(state, seat, card=None):
        return play.Attempt(state, state.seats[seat].user_id, 1, card or state.game.hands[seat][0])

    good = [attempt(whole, 0), attempt(begun, 1), attempt(whole, 1), attempt(whole, 2)]
    doubtful = [attempt(begun, 0, 99), attempt(begun, 1), attempt(stale, 0)]
    with django_assert_num_queries(1):
        games = play.make_moves(good)
    with django_assert_num_queries(3):  # One more reads the games again, and another stores what then fits.
        games += play.make_moves(doubtful)

    assert [game and game.game.turn for game in games] == [2, 1, 2, 2, None, None, 1]
    assert [state.table.moves.count() for state in (whole, begun, stale)] == [3, 1, 2]
    assert load_table(whole.id).game == games[0].game
    assert (whole.running.laid, load_table(begun.id).running.waiting) == ({}, [0, 2])


def test_a_last_move_does_not_undo_what_happened_since_it_read_the_game(table):
    make.move(table, 1), make.move(table, 2)
    stale = load_table(table.id)
    card = stale.game.hands[0][0]
    play.resign(table.id, make.seated(table)[1])

    play.make_move(stale, stale.seats[0].user_id, 1, card)

    game = load_table(table.id).game
    assert (game.turn, game.forfeits, game.rounds[0].tricks[0].cards[0]) == (2, (1,), card)
