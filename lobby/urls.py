from django.urls import path

from lobby.pages import new_table, play, rules

app_name = "lobby"
urlpatterns = [
    path("", play.home, name="home"),
    path("lobby/", play.lobby, name="lobby"),
    path("lobby/lists/", play.lobby_lists, name="lists"),
    path("play/", play.play_now, name="play_now"),
    path("play/<int:players>/", play.quick_match, name="quick_match"),
    path("tables/new/", new_table.new_table, name="new_table"),
    path("tables/<str:id>/rules/", rules.table_rules, name="table_rules"),
    path("rules/", rules.rules, name="rules"),
    path("learn/", rules.learn, name="learn"),
    path("variants/<slug:slug>/", rules.variant, name="variant"),
]
