import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubs.services.tables import audience_of
from replays.services import search
from tests.clubs import factories as clubs
from tests.ratings.games import finished


@pytest.mark.django_db
def test_a_search_asks_for_the_viewers_own_clubs_by_name_and_so_reads_no_others():
    own, other = clubs.club(), clubs.club()
    tables = [finished("easy", "normal", key="k", audience=audience_of(club)) for club in (own, other)]
    with CaptureQueriesContext(connection) as queries:
        found = search.page(search.Filters(), clubs.organiser(own).user_id, 10).tables
    assert found == tables[:1]
    assert any(f"\"audience\" IN ('{audience_of(own)}')" in query["sql"] for query in queries)
