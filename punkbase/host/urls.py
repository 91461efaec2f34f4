from django.urls import path

from punkbase.host import pages

app_name = "host"
urlpatterns = [
    path("terms/", pages.terms, name="terms"),
    path("privacy/", pages.privacy, name="privacy"),
]
