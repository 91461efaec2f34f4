from datetime import UTC, datetime

import pytest

from clubs import signals
from clubs.services import store
from games.results import by_scores
from tests.clubs import factories as make

pytestmark = pytest.mark.django_db
MAY, JUNE = datetime(2025, 5, 1, tzinfo=UTC), datetime(2025, 6, 1, tzinfo=UTC)


def test_a_game_with_a_source_key_is_stored_once_and_each_change_adds_a_version():
    club, heard = make.club(), []
    ana, bo, cy = (member.pk for member in make.members(club, 3))

    def hear(since, **_):
        heard.append(since)

    signals.results_changed.connect(hear)
    for _ in range(2):
        store.record(club, "event", "7", by_scores({ana: 21, bo: 9, cy: 3}, at=MAY))
    store.record(club, "event", "7", by_scores({ana: 9, bo: 21, cy: 3}, at=JUNE), reason="Swapped")
    for _ in range(2):
        store.void(club, "event", "7")

    result = club.results.get()
    assert result.outcome.places == {bo: 1, ana: 2, cy: 3}
    versions = [(version.status, version.seats[0]["score"]) for version in result.versions.all()]
    assert versions == [("confirmed", 21), ("confirmed", 9), ("void", 9)]
    assert heard == [MAY, MAY, JUNE]
