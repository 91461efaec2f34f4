from django.urls import path

from games.pages.table import table_page

app_name = "games"
urlpatterns = [path("tables/<str:id>/", table_page, name="table")]
