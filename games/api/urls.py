from django.urls import path

from games.api import views

urlpatterns = [
    path("variants/", views.VariantList.as_view()),
    path("tables/", views.TableList.as_view()),
    path("tables/<str:id>/", views.TableDetail.as_view()),
    path("tables/<str:id>/join/", views.Join.as_view()),
    path("tables/<str:id>/leave/", views.Leave.as_view()),
    path("tables/<str:id>/invite/", views.Invite.as_view()),
    path("tables/<str:id>/decline/", views.Decline.as_view()),
    path("tables/<str:id>/remove/", views.Remove.as_view()),
    path("tables/<str:id>/resign/", views.Resign.as_view()),
    path("tables/<str:id>/fill/", views.Fill.as_view()),
    path("tables/<str:id>/rematch/", views.Rematch.as_view()),
    path("tables/<str:id>/moves/", views.Moves.as_view()),
    path("tables/<str:id>/record/", views.Record.as_view()),
]
