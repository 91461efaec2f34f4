from django.contrib.auth.models import Group

from tests import factories as make
from tests.accounts.helpers import NEW_PASSWORD, PASSWORD, person
from tests.twice.cases import Visit, case


def _chief():
    return person("Chief", is_staff=True, is_superuser=True)


@case(None, "admin:login")
def sign_in():
    return Visit("/admin/", None, {"username": _chief().username, "password": PASSWORD}, "password")


@case(None, "admin:logout")
def sign_out():
    return Visit("/admin/", _chief(), having="/admin/logout/")


@case(None, "admin:password_change")
def new_password():
    values = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    return Visit("/admin/password_change/", _chief(), values, "old_password")


@case(None, "admin:tournaments_tournament_add")
def add():
    values = {"name": "Open", "starts_at_0": "2099-01-01", "starts_at_1": "19:00", "rounds": 3}
    return Visit(
        "/admin/tournaments/tournament/add/", _chief(), values | {"variant": make.variant().pk}, "_save"
    )


@case("admin/accounts/add_player.html", "admin:accounts_user_add")
def add_player():
    return Visit("/admin/accounts/user/add/", _chief(), {"username": "Milica", "password": NEW_PASSWORD})


@case(None, "admin:games_variant_change")
def change():
    return Visit(f"/admin/games/variant/{make.variant().pk}/change/", _chief(), {"name": "Usual"}, "_save")


@case(None, "admin:auth_group_delete")
def delete():
    return Visit(
        f"/admin/auth/group/{Group.objects.create(name='Helpers').pk}/delete/", _chief(), having="post"
    )


@case(None, "admin:games_variant_changelist")
def action():
    values = {"action": "clone", "_selected_action": make.variant().pk, "index": 0}
    return Visit("/admin/games/variant/", _chief(), values, "action")


@case("admin/reason_action.html", "admin:accounts_user_changelist")
def action_with_a_reason():
    chosen = {"action": "suspend", "_selected_action": make.user().pk, "index": 0}
    return Visit("/admin/accounts/user/", _chief(), {"reason": "Cheating"}, first=chosen)


@case("admin/index.html", "admin:back_up_now")
def back_up_now():
    return Visit("/admin/", _chief())


@case(None, "admin:host_sitesettings_change")
def site_settings():
    return Visit("/admin/host/sitesettings/", _chief(), {"name": "Punk Beograd"}, "_save")


@case("admin/change_form.html", "admin:accounts_user_changelist")
def action_from_a_row_s_page():
    return Visit(
        f"/admin/accounts/user/{make.user().pk}/change/", _chief(), {"action": "suspend"}, stores=False
    )
