"""From the cells that a layout found for each game to checked games."""

import itertools
import unicodedata
from collections.abc import Sequence
from datetime import date, time
from typing import NamedTuple

from games.engine.rules import MAX_HANDS
from games.results import Placing
from ratings.sheets.dates import Calendar, When
from ratings.sheets.limits import LONGEST_NAME, MOST_PLAYERS
from ratings.sheets.messages import SheetError, quoted
from ratings.sheets.names import name_key
from ratings.sheets.options import Reading
from ratings.sheets.values import is_absent, is_ranking, place_in, points_in


class SheetGame(NamedTuple):
    name: str
    row: int
    day: date | None
    time: time | None  # with a time zone only if the sheet gives an offset
    placings: tuple[Placing[str], ...]  # in the sheet's order

    @property
    def places(self) -> dict[str, int]:
        return {placing.who: placing.place for placing in self.placings}


class Line(NamedTuple):
    """A player's cells. `place` is None where the sheet has no places."""

    row: int
    player: str
    place: str | None
    points: str = ""
    forfeit: bool = False


class Draft(NamedTuple):
    name: str
    day: str
    time: str
    lines: list[Line]


def settle_numbers(drafts: list[Draft], reading: Reading) -> list[Draft]:
    """For numbers whose heading doesn't say what they are. They come here as points."""
    if (answer := reading.options.get("numbers")) is None:
        like_places = [draft for draft in drafts if _could_be_places(draft)]
        if not like_places or 2 * len(like_places) < len(drafts):
            return drafts
        answer = reading.answer("numbers", like_places[0].lines[0].row)
    if answer == "points":
        return drafts
    return [
        draft._replace(lines=[line._replace(place=line.points, points="") for line in draft.lines])
        for draft in drafts
    ]


def _could_be_places(draft: Draft) -> bool:
    most = max(len(draft.lines), 6)
    return all(0 < (place_in(line.points) or 0) <= most for line in draft.lines)


def checked_name(text: str, row: int) -> str:
    if len(text) > LONGEST_NAME:
        raise SheetError("long_name", row, most=LONGEST_NAME)
    if not text.isprintable() and any(unicodedata.category(char) == "Cc" for char in text):
        raise SheetError("control_character", row, name=quoted(text))
    return text


def finish(drafts: Sequence[Draft], reading: Reading, *, dates_optional: bool) -> list[SheetGame]:
    calendar = Calendar((draft.day for draft in drafts), reading)
    spellings = _Spellings()
    games = []
    for draft in drafts:
        row = draft.lines[0].row
        checked_name(draft.name, row)
        try:
            when: When = calendar.read(draft.day, draft.time, row)
        except SheetError as error:
            if reading.needs_dates or not (dates_optional or error.message.code == "bad_time"):
                raise
            when = None, None
        games.append(SheetGame(draft.name, row, *when, _placings(draft, spellings, reading)))
    for game in games:
        if len(game.placings) == 1:
            raise SheetError("one_player", game.row, game=game.name)
    for above, game in itertools.pairwise(games):
        if above.day and game.day and game.day < above.day:
            reading.warnings.add("date_order", game.row, game=game.name)
            break
    return games


class _Spellings:
    """A player goes by the first spelling met."""

    def __init__(self) -> None:
        self._by_key: dict[str, str] = {}
        self._by_text: dict[str, str] = {}

    def of(self, line: Line) -> str:
        if line.player not in self._by_text:
            if not line.player:
                raise SheetError("no_player", line.row)
            key = name_key(checked_name(line.player, line.row))
            self._by_text[line.player] = self._by_key.setdefault(key, line.player)
        return self._by_text[line.player]


def _placings(draft: Draft, spellings: _Spellings, reading: Reading) -> tuple[Placing[str], ...]:
    game, row = draft.name, draft.lines[0].row
    lines: dict[str, Line] = {}
    order = []
    for line in draft.lines:
        if (player := spellings.of(line)) in lines:
            raise SheetError("listed_twice", line.row, player=player, game=game, other=lines[player].row)
        if len(lines) == MOST_PLAYERS:
            raise SheetError("too_many_players", line.row, game=game, most=MOST_PLAYERS)
        lines[player] = line
        order.append(_standing(line, game))
    ranked = sorted(order)
    places = [ranked.index(each) + 1 for each in order]

    points = [points_in(line.points) for line in draft.lines]
    scores = [int(each) if each is not None and each.is_integer() else None for each in points]
    if any(
        score is None and not is_absent(line.points) for score, line in zip(scores, draft.lines, strict=True)
    ):
        reading.warnings.add("points_left_out", row, game=game)
        scores = [None] * len(scores)
    placings = tuple(map(Placing, lines, places, scores, (line.forfeit for line in draft.lines)))

    if draft.lines[0].place is None:
        if len(lines) > MAX_HANDS:
            reading.warnings.add("many_players", row, game=game)
    elif _places_defy_points(placings):
        reading.warnings.add("points_disagree", row, game=game)
    elif (
        len(ranked) > 3 and ranked[1] == 1 and ranked.count(2) > 1 and not is_ranking(list(map(int, ranked)))
    ):
        reading.warnings.add("shared_places", row, game=game)
    return placings


def _standing(line: Line, game: str) -> float:
    """Lower is better."""
    if line.place is not None:
        if place := place_in(line.place):
            return place
        code = "bad_place" if line.place else "no_place"
    elif line.forfeit:
        return float("inf")
    elif (points := points_in(line.points)) is not None:
        return -points
    else:
        code = "bad_points" if line.points else "no_points"
    raise SheetError(code, line.row, player=line.player, game=game, value=quoted(line.place or line.points))


def _places_defy_points(placings: Sequence[Placing[str]]) -> bool:
    scored = sorted(
        (each.place, -each.score) for each in placings if each.score is not None and not each.forfeit
    )
    return any(better[1] > worse[1] for better, worse in itertools.pairwise(scored))
