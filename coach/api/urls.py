from django.urls import path

from coach.api import habits, puzzles, views

urlpatterns = [
    path("account/habits/", habits.Habits.as_view()),
    path("tables/<str:id>/analysis/", views.TableAnalysis.as_view()),
    path("tables/<str:id>/hint/", views.Hint.as_view()),
    path("tables/<str:id>/retry/<int:turn>/", puzzles.Retry.as_view()),
    path("puzzles/today/", puzzles.TodaysPuzzle.as_view()),
    path("puzzles/<int:number>/", puzzles.DaysPuzzle.as_view()),
]
