from django.urls import path

from coach.pages import puzzles

app_name = "coach"
urlpatterns = [
    path("puzzle/", puzzles.today, name="puzzle"),
    path("puzzle/<int:number>/", puzzles.of_day, name="puzzle_day"),
    path("coach/retry/<str:id>/<int:turn>/<int:seat>/", puzzles.retry, name="retry"),
]
