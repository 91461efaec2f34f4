from django.urls import path

from lobby.api import views

urlpatterns = [
    path("quick-match/", views.QuickMatch.as_view()),
    path("account/online/", views.Online.as_view()),
    path("account/turns/", views.Turns.as_view()),
]
