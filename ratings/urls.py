from django.urls import path

from ratings.pages import about, leaderboard, profile

app_name = "ratings"
urlpatterns = [
    path("leaderboard/", leaderboard.leaderboard, name="leaderboard"),
    path("leaderboard/bots/", leaderboard.leaderboard, {"bots_alone": True}, name="bots"),
    path("players/<name>/", profile.profile, name="profile"),
    path("ratings/", about.about, name="about"),
]
