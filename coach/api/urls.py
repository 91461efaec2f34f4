from django.urls import path

from coach.api import views

urlpatterns = [
    path("tables/<str:id>/analysis/", views.TableAnalysis.as_view()),
    path("tables/<str:id>/hint/", views.Hint.as_view()),
]
