from django.urls import path

from clubs.api import imports, ladder

_IMPORT = "clubs/<str:club_id>/imports/<int:import_id>/"

urlpatterns = [
    path("clubs/<str:club_id>/ladder/", ladder.Ladder.as_view()),
    path("clubs/<str:club_id>/sheet/", ladder.ScoreSheet.as_view()),
    path("clubs/<str:club_id>/imports/", imports.Imports.as_view()),
    path(_IMPORT, imports.ImportDetail.as_view()),
    path(_IMPORT + "apply/", imports.Apply.as_view()),
    path(_IMPORT + "undo/", imports.Undo.as_view()),
]
