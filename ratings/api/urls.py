from django.urls import path

from ratings.api import views

urlpatterns = [
    path("users/<str:name>/", views.Player.as_view()),
    path("users/<str:name>/ratings/<str:ladder>/", views.History.as_view()),
    path("leaderboards/<str:ladder>/", views.Leaderboard.as_view()),
    path("bot-ranking/", views.BotRanking.as_view()),
    path("tables/<str:id>/ratings/", views.TableRatings.as_view()),
]
