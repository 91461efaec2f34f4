import re

import pytest

from games.models import Table
from notifications.services import inbox
from tests import factories
from tests.clubs import factories as make

pytestmark = pytest.mark.django_db


def test_a_members_page_invites_them_to_a_club_table_and_an_outsider_is_refused(client):
    factories.variant()
    club = make.club()
    host, mate = make.members(club, 2, accounts=True)
    client.force_login(host.user)
    [link] = re.findall(
        r'href="([^"]+\?invite=[^"]+)"', client.get(f"/clubs/{club.pk}/members/{mate.pk}/").text
    )
    form = client.get(link).context["form"]
    filled = {field.name: field.value() for field in form if field.value() is not None}

    refused = client.post(link, {**filled, "invite": factories.user().username})
    assert "is not a member of this club" in refused.text
    client.post(link, filled)

    assert Table.objects.get().audience == f"club:{club.pk}"
    assert [notice.kind.name for notice in inbox.unread(mate.user)] == ["invitation"]
