import pytest
from django.utils import timezone

from games.engine import Rules
from games.models import Seat, Table
from tests import factories as make


@pytest.fixture
def stored(db):
    """`stored(winner, second, …)` is the rows of a finished game with no moves: enough for a list."""

    def stored(*players, at=None, slug="standard", forfeit=None, **fields):
        at = at or timezone.now()
        table = Table.objects.create(
            variant=make.variant(slug),
            rules=Rules.standard(len(players)).to_dict(),
            players=len(players),
            rated=False,
            **{"status": "finished", "finished_at": at, **fields},
        )
        Seat.objects.bulk_create(
            Seat(
                table=table,
                position=seat,
                name=str(who),
                place=seat + 1,
                score=20 - seat,
                active=False,
                finished_at=table.finished_at,
                forfeit="resigned" if who == forfeit else "",
                **(
                    {"bot": who, "kind": "house"} if isinstance(who, str) else {"user": who, "kind": "person"}
                ),
            )
            for seat, who in enumerate(players)
        )
        return table

    return stored
