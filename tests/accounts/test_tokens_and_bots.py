import pytest

from accounts.models import Token, User
from accounts.services import limits
from accounts.services.bots import create_bot
from accounts.services.tokens import find_token, issue_token, request_token
from tests.accounts.helpers import browser, program, refusal, signed_in_as

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "header", ["Bearer", "Bearer a b", "Bearer é", f"bearer punk_{'a' * 43}", "Basic YTpi"]
)
def test_a_bad_authorization_header_is_a_401(client, header):
    response = client.get("/api/v1/account/", headers={"Authorization": header})
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_a_token_in_steady_use_costs_one_query(ana, django_assert_num_queries):
    secret = issue_token(ana)
    find_token(secret)
    with django_assert_num_queries(1):
        token = find_token(secret)
        assert (token.user, token.last_used_at is not None) == (ana, True)


def test_making_and_revoking_a_token_on_the_page(ana, heard):
    client = browser(ana)
    secret = client.post("/accounts/tokens/", {"label": "<laptop>"}).context["secret"]
    listed = client.get("/accounts/tokens/").text
    assert "&lt;laptop&gt;" in listed and secret not in listed
    assert signed_in_as(program(token=secret)) == "Ana"
    for junk in ("x", "9" * 30, "9" * 5000, Token.objects.get().pk):
        assert client.post("/accounts/tokens/", {"revoke": junk}).status_code == 302
    assert signed_in_as(program(token=secret)) is None
    assert heard == [("access_revoked", "Ana")]


def test_tokens_are_listed_and_revoked_by_their_holder_only(ana, boris):
    mine, theirs = program(ana), program(boris)
    (listed,) = mine.get("/api/v1/account/tokens/").json()["results"]
    assert set(listed) == {"id", "label", "prefix", "created_at", "last_used_at"}
    route = f"/api/v1/account/tokens/{listed['id']}/"
    assert theirs.delete(route).status_code == 404
    browser(boris).post("/accounts/tokens/", {"revoke": listed["id"]})
    assert mine.delete(route).status_code == 204
    assert refusal(mine.get("/api/v1/account/")) == (401, "bad_token")


def test_unlabelled_tokens_push_out_the_longest_unused_and_labelled_ones_stop_at_a_quota(ana, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNLABELLED_TOKENS", 2)
    monkeypatch.setattr(limits, "MAX_LABELLED_TOKENS", 1)
    labelled, used, idle = request_token(ana, "server"), request_token(ana), request_token(ana)
    find_token(used)
    newest = request_token(ana)
    assert [bool(find_token(each)) for each in (labelled, used, idle, newest)] == [True, True, False, True]
    assert browser(ana).post("/accounts/tokens/", {"label": "more"}).status_code == 429


def test_a_bot_s_life_by_api(ana):
    owner = program(ana)
    created = owner.post("/api/v1/account/bots/", {"username": "Robi"})
    bot = program(token=created.json()["token"])
    account = bot.get("/api/v1/account/").json()
    assert (created.status_code, account["kind"], account["owner"]) == (201, "bot", "Ana")
    assert [each["username"] for each in owner.get("/api/v1/account/bots/").json()["results"]] == ["Robi"]

    tokens = "/api/v1/account/bots/robi/tokens/"
    spare = program(token=owner.post(tokens, {"label": "spare"}).json()["token"])
    assert owner.delete(f"{tokens}{owner.get(tokens).json()['results'][0]['id']}/").status_code == 204
    assert (signed_in_as(bot), signed_in_as(spare)) == (None, "Robi")

    assert owner.delete("/api/v1/account/bots/Robi/").status_code == 204
    assert signed_in_as(spare) is None
    assert owner.get("/api/v1/account/bots/").json() == {"results": [], "next": None}


def test_a_bot_s_life_by_page(ana):
    client = browser(ana)
    first = client.post("/accounts/bots/", {"username": "Robi"}).context["secret"]
    second = client.post("/accounts/bots/Robi/", {"label": "spare"}).context["secret"]
    assert signed_in_as(program(token=first)) == signed_in_as(program(token=second)) == "Robi"
    assert client.post("/accounts/bots/Robi/close/").context["form"].errors
    client.post("/accounts/bots/Robi/close/", {"understood": "on"})
    assert ana.bots.get().closed_at


def test_nobody_else_can_touch_a_bot(ana, boris):
    bot, _secret = create_bot(ana, "Robi")
    other, route = program(boris), "/api/v1/account/bots/Robi/"
    for response in (
        other.delete(route),
        other.get(f"{route}tokens/"),
        other.post(f"{route}tokens/", {}),
        other.delete(f"{route}tokens/{bot.tokens.get().pk}/"),
        browser(boris).get("/accounts/bots/Robi/"),
        browser(boris).post("/accounts/bots/Robi/close/", {"understood": "on"}),
    ):
        assert response.status_code == 404
    assert bot.tokens.count() == 1


def test_only_people_own_bots_within_a_quota_and_under_the_same_name_rules(ana, guest, monkeypatch):
    def create(owner, name):
        return program(owner).post("/api/v1/account/bots/", {"username": name})

    monkeypatch.setattr(limits, "MAX_BOTS", 1)
    assert refusal(create(ana, "Strong-bot")) == (400, "reserved_name")
    assert refusal(create(ana, "\u0410na")) == (409, "name_taken")
    assert create(ana, "Robi").status_code == 201
    assert refusal(create(ana, "Tobi")) == (429, "quota")
    assert refusal(create(guest, "Tobi")) == (403, "guest")
    assert refusal(create(User.objects.named("Robi"), "Tobi")) == (403, "bot_account")
