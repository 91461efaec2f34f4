"""The list of tournaments, by day in the viewer's time zone, with a month to jump about in."""

from calendar import Calendar
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Count, QuerySet
from django.db.models.functions import TruncDate
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from accounts.middleware import TIME_ZONE_COOKIE
from accounts.models import User
from punkbase import paging
from punkbase.ids import is_short_id
from punkbase.paging import link
from tournaments import limits
from tournaments.models import Entry, Tournament
from tournaments.pages._support import signed_in, viewer

_PAGE = 20
_FIRST_YEAR = 2000

Status = Tournament.Status


@require_safe
def page(request: HttpRequest, tab: str) -> HttpResponse:
    user = signed_in(request) if tab == "mine" else viewer(request)
    day = _date(request.GET.get("day", "")) if tab == "upcoming" else None
    month = _date(request.GET.get("month", "") + "-01") or day or timezone.localdate()
    order = ("starts_at", "id") if tab == "upcoming" else ("-starts_at", "-id")
    if old_link := _renewed_link(request, order):
        return redirect(old_link)
    listed = _chosen(tab, user, day).select_related("variant", "organiser").order_by(*order)
    shown = paging.page(request, listed, _PAGE)
    tournaments = shown.rows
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
        **shown.links,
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


def _renewed_link(request: HttpRequest, order: tuple[str, ...]) -> str | None:
    """The first release's links to a later page name only the last tournament of the page before."""
    last_id = request.GET.get("after", "")
    if not is_short_id(last_id) or (last := Tournament.objects.filter(id=last_id).first()) is None:
        return None
    onward = "before" if order[0].startswith("-") else "after"
    return link(request, **{"after": None, onward: paging.cursor_of(last, order)})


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
