from django.urls import path

from tournaments.api import organising, playing, reading, seasons

urlpatterns = [
    path("clubs/<str:id>/seasons/", seasons.SeasonList.as_view()),
    path("clubs/<str:id>/seasons/<int:season>/", seasons.SeasonDetail.as_view()),
    path("clubs/<str:id>/seasons/<int:season>/standings/", seasons.SeasonStandings.as_view()),
    path("tournaments/", reading.TournamentList.as_view()),
    path("tournaments/<str:id>/", reading.TournamentDetail.as_view()),
    path("tournaments/<str:id>/standings/", reading.Standings.as_view()),
    path("tournaments/<str:id>/tables/", reading.Tables.as_view()),
    path("tournaments/<str:id>/rounds/", reading.Rounds.as_view()),
    path("tournaments/<str:id>/log/", reading.Log.as_view()),
    path("tournaments/<str:id>/announcements/", reading.Announcements.as_view()),
    path("tournaments/<str:id>/join/", playing.Join.as_view()),
    path("tournaments/<str:id>/withdraw/", playing.Withdraw.as_view()),
    path("tournaments/<str:id>/check-in/", playing.CheckIn.as_view()),
    path("tournaments/<str:id>/sit-out/", playing.SitOut.as_view()),
    path("tournaments/<str:id>/return/", playing.Return.as_view()),
    path("tournaments/<str:id>/start/", organising.Start.as_view()),
    path("tournaments/<str:id>/pause/", organising.Pause.as_view()),
    path("tournaments/<str:id>/resume/", organising.Resume.as_view()),
    path("tournaments/<str:id>/cancel/", organising.Cancel.as_view()),
    path("tournaments/<str:id>/entries/<int:entry>/remove/", organising.Remove.as_view()),
    path("tournaments/<str:id>/entries/<int:entry>/adjust/", organising.Adjust.as_view()),
    path("tournaments/<str:id>/co-organisers/", organising.CoOrganisers.as_view()),
    path("tournaments/<str:id>/co-organisers/<str:name>/", organising.CoOrganiser.as_view()),
    path("tournaments/<str:id>/announcements/<int:announcement>/", organising.Retract.as_view()),
]
