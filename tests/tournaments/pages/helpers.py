from django.test import Client
from django.urls import reverse


def browser(user=None, zone=None):
    client = Client()
    if user:
        client.force_login(user)
    if zone:
        client.cookies["time_zone"] = zone
    return client


def url(name, tournament, *more):
    return reverse(f"tournaments:{name}", args=[tournament.id, *more])


def text(response):
    assert response.status_code == 200
    return response.content.decode()
