from django.apps import apps
from django.contrib.messages import get_messages
from django.test import Client, RequestFactory
from rest_framework.test import APIClient

from accounts.models import User
from accounts.services.tokens import issue_token

PASSWORD = "lowest unique card"
NEW_PASSWORD = "three of a kind loses"


def person(name, **fields):
    return User.objects.create_user(name, PASSWORD, **fields)


def browser(user, **options):
    client = Client(**options)
    client.force_login(user)
    return client


def program(user=None, token=None):
    token = token or (user and issue_token(user))
    return APIClient(headers={"Authorization": f"Bearer {token}"} if token else {})


def visitor_request(user):
    request = RequestFactory().post("/")
    request.user, request.session = user, Client().session
    return request


def signed_in_as(client):
    return client.get("/api/v1/account/").json().get("username")


def refusal(response):
    return response.status_code, response.json()["code"]


def news(response):
    return " ".join(str(message) for message in get_messages(response.wsgi_request))


def whole_database():
    return str([list(model._base_manager.values()) for model in apps.get_models()])
