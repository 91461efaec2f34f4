import pytest


@pytest.fixture(autouse=True)
def _short_league_search(request, monkeypatch):
    """Tests of whole events need a draw, not the best one. Those in formats/ run the full search."""
    if request.node.get_closest_marker("django_db"):
        monkeypatch.setattr("tournaments.formats._timetable._MOST_STEPS", 20)
