"""The list of tournaments, by day in the viewer's time zone, with a month to jump about in."""

from calendar import Calendar
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import TruncDate
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from accounts.middleware import TIME_ZONE_COOKIE
from accounts.models import User
from punkbase.ids import is_short_id
from tournaments import limits
from tournaments.models import Entry, Tournament
from tournaments.pages._support import link, signed_in, viewer

_PAGE = 20
_FIRST_YEAR = 2000

Status = Tournament.Status


@require_safe
def page(request: HttpRequest, tab: str) -> HttpResponse:
    user = signed_in(request) if tab == "mine" else viewer(request)
    day = _date(request.GET.get("day", "")) if tab == "upcoming" else None
    month = _date(request.GET.get("month", "") + "-01") or day or timezone.localdate()
    listed = _after(request.GET.get("after", ""), _chosen(tab, user, day), newest_first=tab != "upcoming")
    tournaments = list(listed.select_related("variant", "organiser")[: _PAGE + 1])
    next_url = link(request, after=tournaments[_PAGE - 1].id) if len(tournaments) > _PAGE else None
    tournaments = tournaments[:_PAGE]
    entries = Entry.objects.filter(user=user, tournament__in=tournaments) if user else Entry.objects.none()
    own = {entry.tournament_id: entry for entry in entries}
    winners = Entry.objects.filter(
        tournament__in=[event for event in tournaments if event.status == Status.FINISHED],
        position=1,
        podium=1,
    )
    won = {entry.tournament_id: entry for entry in winners.select_related("user")}
    context = {
        "tab": tab,
        "day": day,
        "today": timezone.localdate(),
        "rows": [
            {
                "event": event,
                "day": timezone.localdate(event.starts_at),
                "entry": own.get(event.id),
                "winner": won.get(event.id),
            }
            for event in tournaments
        ],
        "next_url": next_url,
        "month": _month(request, month.replace(day=1)),
        "zone_unknown": TIME_ZONE_COOKIE not in request.COOKIES and not (user and user.time_zone),
    }
    return render(request, "tournaments/calendar.html", context)


def _chosen(tab: str, user: User | None, day: date | None) -> QuerySet[Tournament]:
    if tab == "mine" and user:
        ids = user.entries.values("tournament").union(
            user.organised.values("id"), user.co_organised.values("id")
        )
        return Tournament.objects.filter(id__in=ids)
    if tab == "finished":
        return Tournament.objects.filter(status=Status.FINISHED)
    if day:
        return _between(day, day + timedelta(days=1))
    return Tournament.objects.filter(status__in=[Status.RUNNING, Status.SCHEDULED])


def _after(last_id: str, events: QuerySet[Tournament], *, newest_first: bool) -> QuerySet[Tournament]:
    events = events.order_by("-starts_at", "-id") if newest_first else events.order_by("starts_at", "id")
    last = Tournament.objects.filter(id=last_id).only("starts_at").first() if is_short_id(last_id) else None
    if last is None:
        return events
    if newest_first:
        return events.filter(
            Q(starts_at__lt=last.starts_at) | Q(id__lt=last.id), starts_at__lte=last.starts_at
        )
    return events.filter(Q(starts_at__gt=last.starts_at) | Q(id__gt=last.id), starts_at__gte=last.starts_at)


def _between(first: date, end: date) -> QuerySet[Tournament]:
    start, stop = (timezone.make_aware(datetime.combine(day, time())) for day in (first, end))
    return Tournament.objects.filter(starts_at__gte=start, starts_at__lt=stop)


def _month(request: HttpRequest, first: date) -> dict[str, Any]:
    following = (first + timedelta(days=31)).replace(day=1)
    days = _between(first, following).annotate(day=TruncDate("starts_at")).values_list("day")
    counts = dict(days.annotate(Count("id")))
    weeks = Calendar().monthdatescalendar(first.year, first.month)
    return {
        "first": first,
        "weekdays": weeks[0],
        "weeks": [
            [{"date": day, "count": counts.get(day, 0)} if day.month == first.month else None for day in week]
            for week in weeks
        ],
        "previous_url": link(request, month=f"{first - timedelta(days=1):%Y-%m}"),
        "next_url": link(request, month=f"{following:%Y-%m}"),
    }


def _date(text: str) -> date | None:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        return None
    return day if _FIRST_YEAR <= day.year <= limits.LAST_YEAR else None
