import pytest
from django.test import Client

from clubs.services.reports import report
from notifications.models import Notification
from tests import factories as make
from tests.clubs import factories as clubs

pytestmark = pytest.mark.django_db


def test_an_admin_leaves_their_own_club_s_report_and_their_own_result_to_another():
    own, other = (make.user(is_staff=True, is_superuser=True) for _ in range(2))
    club, reporter = clubs.club(own, private=False), make.user()
    filed = report(club, reporter, "Insults")
    result = clubs.result(club, {clubs.organiser(club): 3, clubs.member(club): 21})

    def outcome_for(admin):
        client = Client()
        client.force_login(admin)
        for action, row in (("settle", filed), ("void", result)):
            form = {"action": action, "_selected_action": row.pk, "reason": "Seen"}
            client.post(f"/admin/clubs/{row._meta.model_name}/", form)
            row.refresh_from_db()
        seen = client.get(f"/admin/clubs/clubreport/{filed.pk}/change/").status_code == 200
        told = Notification.objects.filter(user=reporter, kind="club_report_settled").exists()
        return seen, bool(filed.settled_at), told, result.status == "void"

    assert outcome_for(own) == (False,) * 4
    assert outcome_for(other) == (True,) * 4
