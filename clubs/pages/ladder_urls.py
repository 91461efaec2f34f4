from django.urls import path

from clubs.pages import imports, ladder

_IMPORT = "clubs/<str:club_id>/imports/<int:import_id>/"

urlpatterns = [
    path("clubs/<str:club_id>/ladder/", ladder.ladder_page, name="ladder"),
    path("clubs/<str:club_id>/results.csv", ladder.score_sheet, name="score_sheet"),
    path("clubs/<str:club_id>/members/<int:member_id>/", ladder.member_page, name="member"),
    path("clubs/<str:club_id>/imports/", imports.upload, name="imports"),
    path(_IMPORT, imports.one_import, name="import"),
    path(_IMPORT + "undo/", imports.undo, name="undo_import"),
]
