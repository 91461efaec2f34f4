from dataclasses import replace
from datetime import timedelta

import pytest
from django.contrib.auth.hashers import check_password, make_password
from django.contrib.auth.models import AnonymousUser
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from accounts.models import Token, User
from accounts.services import limits
from accounts.services.guests import start_guest
from punkbase.errors import TooMany
from tests.accounts.helpers import PASSWORD, browser, person, program, refusal, signed_in_as, visitor_request

pytestmark = pytest.mark.django_db

DOORS = {"/accounts/sign-in/": Client, "/admin/login/": Client, "/api/v1/tokens/": program}


def credentials(username="Ana", password=PASSWORD):
    return {"username": username, "password": password}


def test_signing_up_by_page_shows_one_recovery_code_for_some_minutes_and_goes_on(client, monkeypatch):
    response = client.post("/accounts/sign-up/", {**credentials("Đorđe"), "next": "/lobby/"}, follow=True)
    assert signed_in_as(client) == "Đorđe"
    assert response.context["code"] in response.text
    assert 'href="/lobby/">Continue' in response.text
    assert "no-store" in response["Cache-Control"]
    digest = User.objects.get().recovery_digest
    assert client.get("/accounts/recovery-code/").context["code"] == response.context["code"]
    later = timezone.now() + timedelta(minutes=10)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert client.get("/accounts/recovery-code/").url == "/accounts/security/"
    assert User.objects.get().recovery_digest == digest != ""


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        (credentials("ANA"), "username"),
        (credentials("a b"), "username"),
        (credentials("Mila", "short"), "password"),
        (credentials("Mila", "password"), "password"),
        (credentials("Mila-from-Nis", "mila-from-nis"), "password"),
    ],
)
def test_a_refused_sign_up_points_at_its_field_and_keeps_the_name(client, ana, typed, field):
    response = client.post("/accounts/sign-up/", typed)
    assert list(response.context["form"].errors) == [field]
    assert f'value="{typed["username"]}"' in response.text
    assert User.objects.count() == 1


def test_the_contract_s_sign_up_and_sign_in():
    first = program().post("/api/v1/users/", credentials("Милош"))
    second = program(token="stale").post("/api/v1/tokens/", credentials("МИЛОШ"))
    assert (first.status_code, second.status_code, first.json()["username"]) == (201, 201, "Милош")
    for secret in (first.json()["token"], second.json()["token"]):
        assert signed_in_as(program(token=secret)) == "Милош"
        assert secret not in str(list(Token.objects.values()))
    assert refusal(program().post("/api/v1/users/", credentials("милош"))) == (409, "name_taken")


@pytest.mark.parametrize("route", ["users", "tokens"])
@pytest.mark.parametrize(
    "body",
    [
        *("", "[]", "{}", '{"username": 5, "password": 12345678}', '{"username": null, "password": []}'),
        r'{"username": "a\u0000b", "password": "long enough"}',
        r'{"username": "abc", "password": "long enough\ud800"}',
        '{"username": "abc", "password": "%s"}' % ("x" * 257),
    ],
    ids=lambda body: body[:40],
)
def test_a_malformed_body_is_a_400(route, body):
    assert program().post(f"/api/v1/{route}/", body, content_type="application/json").status_code == 400


def test_a_wrong_password_and_an_unknown_name_get_the_same_answer(ana):
    wrong = program().post("/api/v1/tokens/", credentials(password="not this one"))
    unknown = program().post("/api/v1/tokens/", credentials("Nobody"))
    assert refusal(wrong) == (401, "bad_credentials")
    assert wrong.json() == unknown.json()


def test_only_someone_with_the_password_learns_of_a_suspension():
    person("Ana", is_active=False, suspended_at=timezone.now())
    assert refusal(program().post("/api/v1/tokens/", credentials())) == (403, "suspended")
    assert refusal(program().post("/api/v1/tokens/", credentials(password="x"))) == (401, "bad_credentials")


def test_signing_in_and_out(client, ana, heard):
    assert client.post("/accounts/sign-in/?next=/lobby/", credentials("aNA")).url == "/lobby/"
    assert client.get("/accounts/sign-out/").status_code == 405
    assert signed_in_as(client) == "Ana"
    client.post("/accounts/sign-out/")
    assert signed_in_as(client) is None
    assert heard == [("access_revoked", "Ana")]


@pytest.mark.parametrize(
    "target",
    ["https://other.example/", "//other.example", "/\\other.example", "javascript:x", "/a\nb", "a:b"],
)
def test_signing_in_never_leads_off_the_site(client, ana, target):
    assert client.post("/accounts/sign-in/", {**credentials(), "next": target}).url == "/"


@pytest.mark.parametrize("by_api", [False, True])
def test_a_guest_who_signs_up_keeps_their_row(guest, heard, by_api):
    client = browser(guest)
    if by_api:
        client.post("/api/v1/users/", credentials(), content_type="application/json")
    else:
        client.post("/accounts/sign-up/", credentials())
    user = User.objects.get()
    assert (user.pk, user.username, user.is_guest) == (guest.pk, "Ana", False)
    assert user.check_password(PASSWORD)
    assert signed_in_as(client) == "Ana"
    assert heard == [("account_renamed", "Ana")]


def test_a_guest_whose_sign_up_is_refused_is_still_that_guest(guest, ana):
    client = browser(guest)
    client.post("/accounts/sign-up/", credentials())
    assert signed_in_as(client) == guest.username


def test_a_guest_s_number_grows_when_it_is_taken(monkeypatch, ana):
    monkeypatch.setattr("secrets.randbelow", lambda bound: 0)
    names = [start_guest(visitor_request(AnonymousUser())).username for _ in range(2)]
    assert names == ["Guest-1000", "Guest-10000"]
    assert start_guest(visitor_request(ana)) == ana


def test_a_class_behind_one_address_signs_up_mistypes_and_signs_in():
    for number in range(40):
        pupil = credentials(f"pupil{number}")
        assert program().post("/api/v1/users/", pupil).status_code == 201
        assert program().post("/api/v1/tokens/", {**pupil, "password": "oops"}).status_code == 401
        assert program().post("/api/v1/tokens/", pupil).status_code == 201


def test_wrong_guesses_at_every_door_add_up_and_shut_them_all_for_that_address():
    person("Ana", is_staff=True)
    for door, visitor in [*DOORS.items()] * (limits.GUESSES_FROM_ADDRESS.count // 3):
        assert visitor().post(door, credentials("ANA", "guess")).status_code in (200, 401)
    for door, visitor in DOORS.items():
        response = visitor().post(door, credentials())
        assert response.status_code == 429
        assert 0 < int(response["Retry-After"]) <= 600
        assert visitor().post(door, credentials(), REMOTE_ADDR="192.0.2.7").status_code in (201, 302)


def test_guesses_from_many_addresses_are_limited_too(ana, monkeypatch):
    monkeypatch.setattr(limits, "GUESSES_AT_NAME", replace(limits.GUESSES_AT_NAME, count=2))
    guess = credentials(password="guess")
    answers = [program().post("/api/v1/tokens/", guess, REMOTE_ADDR=f"192.0.2.{n}") for n in range(3)]
    assert [answer.status_code for answer in answers] == [401, 401, 429]


def test_right_passwords_count_only_toward_the_address_s_limit(ana, monkeypatch):
    monkeypatch.setattr(limits, "SIGN_INS", replace(limits.SIGN_INS, count=20))
    statuses = [program().post("/api/v1/tokens/", credentials()).status_code for _ in range(21)]
    assert statuses == [201] * 20 + [429]


def test_sign_ups_and_guests_are_limited_unless_limits_are_off(client, monkeypatch, settings):
    monkeypatch.setattr(limits, "SIGN_UPS", replace(limits.SIGN_UPS, count=1))
    monkeypatch.setattr(limits, "GUESTS", replace(limits.GUESTS, count=1))
    assert program().post("/api/v1/users/", credentials()).status_code == 201
    for response in (
        program().post("/api/v1/users/", credentials("Mila")),
        client.post("/accounts/sign-up/", credentials("Mila")),
    ):
        assert (response.status_code, int(response["Retry-After"]) > 0) == (429, True)
    start_guest(visitor_request(AnonymousUser()))
    with pytest.raises(TooMany):
        start_guest(visitor_request(AnonymousUser()))
    settings.PUNK_THROTTLE = False
    assert program().post("/api/v1/users/", credentials("Mila")).status_code == 201


def test_passwords_are_hashed_with_argon2id_in_one_unicode_form(settings):
    settings.PASSWORD_HASHERS = ["accounts.hashers.Argon2idHasher"]
    hashed = make_password("štih i kec")
    assert hashed.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")
    assert check_password("s\u030ctih i kec", hashed)
    assert not check_password("stih i kec", hashed)


def test_createsuperuser(client, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", "--noinput", "--username=admin", verbosity=0)
    call_command("createsuperuser", "--noinput", "--username=Bill", "--email=bill@example.org", verbosity=0)
    assert User.objects.named("bill").email == "bill@example.org"
    client.post("/admin/login/", credentials("admin"))
    assert client.get("/admin/").status_code == 200
    for name, reason in [("BILL", "already taken"), ("BiII", "looks too much like Bill")]:
        with pytest.raises(CommandError, match=reason):
            call_command("createsuperuser", "--noinput", f"--username={name}")
