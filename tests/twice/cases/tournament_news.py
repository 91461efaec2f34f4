from tests import factories as make
from tests.tournaments import events
from tests.twice.cases import Visit, case
from tournaments.services import entries, organising


@case("tournaments/_news.html", "tournaments:act")
def return_from_a_tables_page():
    player = make.user()
    event = events.event([player, make.user()])
    organising.start_early(event.id, event.organiser, "All here")
    entries.pause(event.id, player)
    return Visit(f"/tournaments/{event.id}/news/", player, {"action": "come_back"})
