"""Moves a Swiss, a league or a knockout from one round to the next."""

import random
from dataclasses import replace
from datetime import datetime, timedelta

from tournaments import limits
from tournaments.formats import (
    FEWEST_ENTRANTS,
    Seating,
    advancing,
    knockout_rounds,
    seat_knockout,
    seat_swiss,
)
from tournaments.models import Entry, Format, Round, Tournament
from tournaments.services import _draws, _field, _lifecycle, _standings, _tables, leagues

# A league's new draw is shown ahead of the round only if there is time to look at it.
_WORTH_SHOWING = timedelta(minutes=1)


def step(tournament: Tournament, now: datetime) -> datetime | None:
    """Does what is due. Gives the time when more will be, or None if it waits for games or is over."""
    if _tables.unfinished(tournament).exists():
        return None
    if tournament.next_round_at is None:
        if not _goes_on(tournament):
            _lifecycle.finish(tournament)
            return None
        tournament.next_round_at = next_round_time(tournament, now)
    starts_at = tournament.next_round_at
    if now < starts_at:
        if tournament.format == Format.LEAGUE and starts_at - now > _WORTH_SHOWING:
            leagues.keep_drawn(tournament)
        return starts_at
    if _field.active(tournament).count() < FEWEST_ENTRANTS:
        return _cope_with_too_few(tournament, starts_at, now)
    if tournament.format == Format.LEAGUE and (until := leagues.wait_for_draw(tournament, now)):
        return until

    seatings = _DRAWS[tournament.format](tournament)
    _tables.store_draw(tournament, seatings, now)
    drawn = {"draw": _draws.as_json(seatings), "started_at": now}
    Round.objects.update_or_create(tournament=tournament, number=tournament.round, defaults=drawn)
    tournament.next_round_at = None
    return None


def next_round_time(tournament: Tournament, now: datetime) -> datetime:
    soonest = now + limits.ROUND_BREAK if _field.has_people(tournament) else now
    return max(soonest, tournament.time_of_round(tournament.round + 1) or now)


def _goes_on(tournament: Tournament) -> bool:
    """Closes the round that has just been played."""
    if tournament.format != Format.KNOCKOUT:
        return tournament.round < (tournament.rounds or 0)
    field = list(tournament.entries.filter(stage=tournament.round).order_by(*_field.SEED_ORDER))
    through = advancing(
        [entry.to_entrant() for entry in field],
        _standings.game_results(tournament.games.filter(round=tournament.round)),
        tournament.sizes,
        absent={entry.pk for entry in field if entry.status != Entry.Status.ACTIVE},
        adjustments=_standings.adjustments(tournament),
    )
    tournament.entries.filter(pk__in=[entrant.id for entrant in through]).update(stage=tournament.round + 1)
    tournament.rounds = tournament.round + knockout_rounds(len(through), tournament.sizes)
    if len(through) < FEWEST_ENTRANTS:
        return False
    _field.still_in(tournament).filter(stage=tournament.round).update(status=Entry.Status.OUT)
    _standings.mark_stale(tournament)
    return True


def _cope_with_too_few(tournament: Tournament, starts_at: datetime, now: datetime) -> datetime | None:
    if _field.still_in(tournament).count() >= FEWEST_ENTRANTS:
        until = starts_at + max(limits.WAIT_FOR_RETURNS, timedelta(seconds=tournament.move_seconds))
        if now < until:
            return until
        # A club that misses one week meets again the next.
        following = tournament.time_of_round(tournament.round + 2)
        if following and tournament.format != Format.KNOCKOUT:
            tournament.round += 1
            tournament.round_rows.filter(number=tournament.round).delete()
            tournament.next_round_at = following
            return following
    if tournament.format == Format.KNOCKOUT:
        _drop_those_not_there(tournament)
    _lifecycle.finish(tournament, Tournament.Ended.DESERTED)
    return None


def _draw_swiss(tournament: Tournament) -> list[Seating]:
    if tournament.standings_due_at:
        _standings.recompute(tournament)
    field = _draws.entrants(tournament, "position")
    return seat_swiss(field, _draws.history(tournament), tournament.sizes, random.Random())


def _draw_knockout(tournament: Tournament) -> list[Seating]:
    _drop_those_not_there(tournament)
    _standings.mark_stale(tournament)
    field, sizes = _draws.entrants(tournament, *_field.SEED_ORDER), tournament.sizes
    seatings = seat_knockout(field, sizes)
    # A field that fits one table can't be cut, so it must not be split for want of rules for its size.
    if len(seatings) > 1 and len(field) <= sizes.preferred:
        seatings = seat_knockout(field, replace(sizes, fill=True))
    to_play = 1 if len(seatings) == 1 else max(2, knockout_rounds(len(field), sizes))
    tournament.rounds = tournament.round + to_play
    return seatings


def _drop_those_not_there(tournament: Tournament) -> None:
    """Only those who come to a knockout's round reach it, or staying away would outrank losing it."""
    coming = tournament.round + 1
    _field.still_in(tournament).exclude(status=Entry.Status.ACTIVE).update(status=Entry.Status.OUT)
    tournament.entries.filter(stage=coming).update(stage=tournament.round)
    # Someone who missed the check-in may have come since the start.
    _field.active(tournament).update(stage=coming)


_DRAWS = {"swiss": _draw_swiss, "league": leagues.next_round, "knockout": _draw_knockout}
