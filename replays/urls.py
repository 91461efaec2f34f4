from django.urls import path

from replays.pages import browser, opening, viewer

app_name = "replays"
urlpatterns = [
    path("replays/", browser.browse, name="list"),
    path("replays/open/", opening.open_record, name="open"),
    path("replays/download/", browser.download_games, name="download"),
    path("replays/cards.csv", browser.download_cards, name="cards"),
    path("replays/<str:id>/", viewer.replay, name="replay"),
]
