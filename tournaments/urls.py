from django.urls import include, path

from tournaments.pages import at_table, calendar, downloads, editor, entrant, event, organiser, playing

app_name = "tournaments"

_one_tournament = [
    path("", event.page, {"tab": "standings"}, name="detail"),
    path("tables/", event.page, {"tab": "tables"}, name="tables"),
    path("cross-table/", event.page, {"tab": "cross_table"}, name="cross_table"),
    path("bracket/", event.page, {"tab": "bracket"}, name="bracket"),
    path("log/", event.page, {"tab": "log"}, name="log"),
    path("entries/<int:entry_id>/", entrant.page, name="entry"),
    path("entry/", playing.act, name="act"),
    path("news/", at_table.fragment, name="news"),
    path("edit/", editor.edit, name="edit"),
    path("organise/", organiser.page, name="organise"),
    path("event.ics", downloads.calendar_file, name="ics"),
    path("standings.csv", downloads.standings_file, name="standings_csv"),
    path("results.csv", downloads.results_file, name="results_csv"),
    path("games.jsonl", downloads.records_file, name="records"),
]

urlpatterns = [
    path("tournaments/", calendar.page, {"tab": "upcoming"}, name="list"),
    path("tournaments/finished/", calendar.page, {"tab": "finished"}, name="finished"),
    path("tournaments/mine/", calendar.page, {"tab": "mine"}, name="mine"),
    path("tournaments/new/", editor.create, name="create"),
    path("tournaments/<str:tournament_id>/", include(_one_tournament)),
]
