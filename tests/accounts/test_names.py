import unicodedata

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts import names
from accounts.models import User
from accounts.services.registration import check_new_name
from punkbase.errors import Conflict, Invalid

pytestmark = pytest.mark.django_db

IMITATIONS = [
    ("Bill", "bILL"),
    ("Bill", "BiII"),
    ("Bill", "Bi11"),
    ("Petar", "P\u0435tar"),  # Cyrillic e
    ("Maja", "Маја"),  # all Cyrillic
    ("BOKA", "ΒΟΚΑ"),  # all Greek
    ("Đorđe", "\u00d0orđe"),  # Icelandic eth
    ("Đorđe", "ĐORĐE"),
    ("Милош", "МИЛОШ"),
    ("Милош", "Mилoш"),  # Latin M and o
    ("Miloš", "Milos\u030c"),
    ("Bill", "Ｂｉｌｌ"),
    ("Bill", "𝐁𝐢𝐥𝐥"),
    ("Bill", "Bi\u0307ll"),
    ("Bill", "B\u0131ll"),
    ("Marko", "rnarko"),
    ("Marko", "Mar\u043ao"),
    ("Вук", "Вуk"),
    ("Milan", "Mi\u04cfan"),
    ("ana_b", "ana\u02cdb"),
    ("Olga", "0lga"),
    ("Ivan", "lvan"),
    ("Straße", "STRASSE"),
    ("Ljuba", "\u01c8uba"),
]


@pytest.mark.parametrize(("name", "imitation"), IMITATIONS)
def test_an_imitation_is_refused_by_the_service_and_by_the_database(name, imitation):
    User.objects.create_user(name)
    with pytest.raises(Conflict):
        check_new_name(imitation)
    with pytest.raises(IntegrityError), transaction.atomic():
        User.objects.create_user(imitation)


@pytest.mark.parametrize(("name", "imitation"), [("BILL", "BiII"), ("BiII", "BILL"), ("Ivan", "IVAN")])
def test_imitating_a_name_as_it_looks_in_small_letters_is_refused(name, imitation):
    User.objects.create_user(name)
    with pytest.raises(Conflict):
        check_new_name(imitation)


def test_ordinary_names_do_not_shut_each_other_out():
    ordinary = (
        "ana anna Lisa Ilsa Ali all Ilija Lilja Milos Miloš Милош Đorđe Dorde Djordje ana_b ana-b Ана_б"
    )
    others = "小明 小朋 محمد प्रिया Ελένη Nguyễn Strongman easygoing guesthouse bot1 Normalna Gosto Милош_demo"
    for name in [*ordinary.split(), *others.split(), *(f"player{number}" for number in range(120))]:
        assert User.objects.create_user(check_new_name(name)).username == name


@pytest.mark.parametrize(
    "name",
    [
        *("Bi\u200bll", "Bill\u200d", "Bi\u00adll", "\u3164\u3164", "Bill\ufe0f", "Bi\u034fll", "\u202eBill"),
        *("a", "a" * 31, "two words", "a/b", "..", "<b>", "=1+1", "-ana", "a@b", "a\0b", "a\ud800", "🂡🂡"),
        *("Ana\U00016fe4", "Ana\u2d7f", "Ana\u05b0", "Ni\u043aola", "Мiлош"),
        *("1\u0301a", "x\u0301\u0302\u0303\u0304"),
    ],
    ids=ascii,
)
def test_a_malformed_name_is_refused(name):
    with pytest.raises(Invalid) as refused:
        check_new_name(name)
    assert refused.value.code == "invalid_name"


@pytest.mark.parametrize(
    "name",
    ["strong", "Easy-Bot", "normal_2", "Str0ng", "\u0435asy", "Guest-1234", "guest", "CIosed-77", "ADMIN"],
)
def test_names_of_bots_guests_and_closed_accounts_are_reserved(name):
    with pytest.raises(Invalid) as refused:
        check_new_name(name)
    assert refused.value.code == "reserved_name"


def test_a_name_is_found_in_any_case_and_form_but_not_by_a_look_alike():
    milos, djordje, bill = (User.objects.create_user(name) for name in ("Милош", "Đorđević", "Bill"))
    assert User.objects.named("мИЛОШ") == milos
    assert User.objects.named(unicodedata.normalize("NFD", "đORĐEVIĆ")) == djordje
    assert User.objects.named(" BILL ") == bill
    for absent in ("BiII", "", "a\0b", "\ud800", "x" * 100_000):
        assert User.objects.named(absent) is None


def test_bulk_creation_and_renaming_keep_the_name_forms():
    (user,) = User.objects.bulk_create([User(username="Ana")])
    assert User.objects.named("ANA") == user
    user.username = "Mila"
    user.save(update_fields=["username"])
    assert (User.objects.named("ANA"), User.objects.named("MILA")) == (None, user)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text(st.characters(categories=["L", "Mn", "Nd"]), min_size=2, max_size=8))
def test_the_forms_of_a_valid_name_do_not_depend_on_how_it_was_encoded(typed):
    name = names.normalize(typed)
    try:
        names.validate_name(name)
    except ValidationError:
        return
    for form in (names.name_key, names.skeleton, names.lower_skeleton):
        assert form(name) == form(unicodedata.normalize("NFD", name)) == form(f"{name}\u200b") != ""
