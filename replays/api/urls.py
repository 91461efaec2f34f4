from django.urls import path

from replays.api import views

urlpatterns = [
    path("replays/", views.ReplayList.as_view()),
    path("replays/cards/", views.ReplayCards.as_view()),
    path("users/<str:name>/records/", views.UserRecords.as_view()),
]
