"""A table's last seat when two people act in the same instant."""

from functools import partial

import pytest

from games.services import hosting, invitations, tables
from games.services.state import load_table
from tests import factories as make
from tests.races.test_clubs import meet_before
from tests.races.test_moves import together

pytestmark = pytest.mark.django_db(transaction=True)


def test_the_last_seat_is_either_kept_or_taken(monkeypatch):
    host, invited, stranger = make.users(3)
    table = tables.open_table(host, make.variant(), 2)
    # Both ask about blocks after they have counted the seats, and before they take one.
    meet_before(monkeypatch, tables, "blocked_between")
    monkeypatch.setattr(invitations, "blocked_between", tables.blocked_between)
    codes = together(
        partial(hosting.invite, table.id, host, [invited.username]),
        partial(tables.join_table, table.id, stranger),
    )
    outcome = codes, len(load_table(table.id).seats), table.invitations.count()
    assert outcome in [([None, "seats_kept"], 1, 1), (["table_full", None], 2, 0)]


def test_someone_who_is_removed_as_they_accept_either_plays_or_stays_out(monkeypatch):
    host, invited = make.users(2)
    table = tables.open_table(host, make.variant(), 2, invite=[invited.username])
    meet_before(monkeypatch, invitations, "settle")
    codes = together(
        partial(hosting.remove, table.id, host, invited.username),
        partial(tables.join_table, table.id, invited),
    )
    outcome = codes, len(load_table(table.id).seats), table.invitations.get().status
    assert outcome in [([None, "removed"], 1, "removed"), (["table_full", None], 2, "accepted")]
