from django.urls import path

from coach.pages import habits, puzzles

app_name = "coach"
urlpatterns = [
    path("habits/", habits.habits, name="habits"),
    path("habits/report/", habits.report, name="habits_report"),
    path("puzzle/", puzzles.today, name="puzzle"),
    path("puzzle/<int:number>/", puzzles.of_day, name="puzzle_day"),
    path("coach/retry/<str:id>/<int:turn>/<int:seat>/", puzzles.retry, name="retry"),
]
