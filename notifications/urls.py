from django.urls import path

from notifications import pages

app_name = "notifications"
urlpatterns = [
    path("notifications/", pages.inbox_page, name="inbox"),
    path("notifications/settings/", pages.settings_page, name="channels"),
]
