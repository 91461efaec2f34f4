from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from tests.accounts.helpers import PASSWORD, browser

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("language", "headers"),
    [
        ("sr-latn", "sr|sr-RS|sr-Latn-RS|sr-Cyrl-RS,sr;q=0.9,en;q=0.8|SR-latn|de, sr-ME;q=0.5"),
        ("sr-latn", "hr|hr-HR|bs-Latn-BA,en;q=0.9|sh|cnr-ME|en;q=0.3, HR;q=0.7"),
        ("en", "|*|de|en-GB,sr;q=0.9|hr;q=0.5,en|en-HR|en-SH,de|shn|hrx|hr;;"),
    ],
)
def test_which_browsers_get_serbian(client, language, headers):
    for header in headers.split("|"):
        answer = client.get("/accounts/sign-in/", headers={"Accept-Language": header})
        assert answer["Content-Language"] == language, header


def test_mail_follows_the_browser_unless_a_language_is_chosen(client):
    form = {"username": "Ana", "password": PASSWORD}
    client.post("/accounts/sign-up/", form, headers={"Accept-Language": "sr"})
    ana = User.objects.get()
    assert (ana.language, ana.mail_language) == ("", "sr-latn")

    User.objects.update(last_seen_at=timezone.now() - timedelta(hours=1))
    client.get("/accounts/", headers={"Accept-Language": "en"})
    assert User.objects.get().mail_language == "en"
    client.post("/accounts/language/", {"language": "sr-latn"})
    assert User.objects.get().mail_language == "sr-latn"


def test_a_guest_who_signs_up_in_serbian_gets_mail_in_it(guest):
    form = {"username": "Ana", "password": PASSWORD}
    browser(guest).post("/accounts/sign-up/", form, headers={"Accept-Language": "sr"})
    assert User.objects.get().mail_language == "sr-latn"
