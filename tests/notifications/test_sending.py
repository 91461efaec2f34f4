import json
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone, translation

from accounts.models import User
from accounts.services.closing import close_account
from accounts.services.export import export
from notifications.models import Notification
from notifications.services import inbox
from notifications.services.sending import notify, withdraw
from tests import factories as make

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("circles")]


def texts(user):
    return [notice.text for notice in inbox.unread(user)]


def test_a_key_tells_once_and_a_withdrawn_notification_stays_away():
    ana, bo = make.user(), make.user()
    assert notify(ana, "wave", subject="day:1", key="") == [ana.pk]
    assert notify([ana, bo.pk, None], "wave", subject="day:1", key="") == [bo.pk]

    withdraw("day:1", "wave", readers=ana)
    notify(ana, "wave", subject="day:1", key="")

    assert (len(texts(ana)), len(texts(bo))) == (0, 1)


def test_a_newer_one_replaces_the_old_and_a_late_repeat_does_not_undo_that():
    ana = make.user()
    for turn in (1, 2, 1):
        notify(ana, "wave", subject="day:1", key=turn, data={"word": turn}, replace=True)

    assert texts(ana) == ["Rules:  2"]


def test_it_falls_with_the_transaction_that_caused_it():
    ana = make.user()
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        notify(ana, "wave")
        raise ZeroDivisionError

    assert texts(ana) == []


def test_a_crowd_is_told_in_one_statement(django_assert_num_queries):
    crowd = [make.user() for _ in range(20)]
    with django_assert_num_queries(1):
        assert len(notify(crowd, "wave")) == 20


def test_words_follow_the_language_and_names_follow_a_closed_account():
    ana, bo = make.user(), make.user()
    notify([ana, bo], "wave", people={"by": bo})
    assert texts(ana) == [f"Rules: {bo.username}"]

    close_account(bo)
    notify(bo, "wave")

    with translation.override("sr-latn"):
        assert texts(ana) == [f"Pravila: {User.objects.get(pk=bo.pk).username}"]
    assert not Notification.objects.filter(user=bo).exists()


def test_what_the_reader_may_no_longer_see_is_neither_counted_nor_exported(circles):
    ana = make.user()
    circles["family"] = [ana]
    notify(ana, "wave", subject="circle:family", data={"word": "secret"})
    assert [row["text"] for row in json.loads(b"".join(export(ana)))["notifications"]] == ["Rules:  secret"]

    circles["family"] = []

    assert texts(ana) == []
    assert b"secret" not in b"".join(export(ana))


def test_old_ones_are_cleared(worker):
    ana = make.user()
    notify(ana, "wave", data={"word": "old"})
    Notification.objects.update(created_at=timezone.now() - inbox.KEPT_FOR - timedelta(hours=1))
    notify(ana, "wave", data={"word": "new"})

    worker.run("notifications.clear_old")

    assert texts(ana) == ["Rules:  new"]
