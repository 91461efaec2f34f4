"""Reading and writing a running game's row and its move log: the hottest statements on the site."""

from datetime import UTC, datetime
from typing import Any

import orjson

from games.engine import Game
from games.models import LiveGame
from games.running import Laid, Running
from punkbase import locks, sql

RUNNING_GAMES = locks.Lock(50, "games.LiveGame")

COLUMNS = "live.position, live.laid::text, live.version, date_part('epoch', live.clock_starts_at)"
_READ = f"SELECT {COLUMNS} FROM games_livegame live WHERE table_id = %s"
_LOCK = f"{_READ} AND {locks.limited()} FOR UPDATE"
_LOCK_IF_FREE = f"{_LOCK} SKIP LOCKED"
_LOG = """
    INSERT INTO games_loggedmove (table_id, turn, seat, card, keep, made_at, made_by)
    SELECT %(table)s::text, turn, seat, card, keep, to_timestamp(at), made_by
    FROM json_to_recordset(%(moves)s::json)
        AS moves (turn smallint, seat smallint, card smallint, keep smallint[], at float8, made_by text)
"""
_SAVE = f"""
    WITH live AS (
        UPDATE games_livegame SET
            turn = %(turn)s, version = %(version)s, waiting = %(waiting)s, laid = %(laid)s::jsonb,
            clock_starts_at = to_timestamp(%(starts)s), due_at = to_timestamp(%(due)s),
            position = %(position)s
        WHERE table_id = %(table)s AND version = %(read_at)s AND {locks.limited()}
        RETURNING 1
    ), logged AS ({_LOG} WHERE EXISTS (SELECT FROM live))
    SELECT * FROM live
"""
_CLOSE = f"WITH logged AS ({_LOG}) DELETE FROM games_livegame WHERE table_id = %(table)s RETURNING 1"
# One statement, and so one transaction: the update takes the row's lock and then checks its conditions again.
_APPEND = f"""
    WITH live AS (
        UPDATE games_livegame SET waiting = waiting - %(bit)s, laid = laid || %(laid)s::jsonb
        WHERE table_id = %(table)s AND turn = %(turn)s AND waiting & %(bit)s <> 0 AND waiting <> %(bit)s
            AND {locks.limited()}
        RETURNING table_id, turn
    )
    INSERT INTO games_loggedmove (table_id, turn, seat, card, keep, made_at, made_by)
    SELECT table_id, turn, %(seat)s, %(card)s::smallint, %(keep)s::smallint[], to_timestamp(%(at)s), %(by)s
    FROM live RETURNING 1
"""
_VERSIONS = """
    SELECT id, COALESCE(live.version, games_table.version), waiting
    FROM games_table LEFT JOIN games_livegame live ON live.table_id = id WHERE id = ANY(%s)
"""
_RESULTS = """
    UPDATE games_seat SET
        score = (%s::smallint[])[position + 1], place = (%s::smallint[])[position + 1],
        finished_at = %s, active = false
    WHERE table_id = %s
"""


def create(table_id: str, running: Running, now: float) -> None:
    LiveGame.objects.create(
        table_id=table_id,
        turn=running.game.turn,
        version=running.version,
        waiting=running.waiting_bits,
        clock_starts_at=datetime.fromtimestamp(running.clock_starts, UTC),
        due_at=datetime.fromtimestamp(running.due(now), UTC),
        position=orjson.dumps(running.position(with_seed=True)),
    )


def from_row(position: bytes, laid: str, version: int, clock_starts: float) -> Running:
    """From the `COLUMNS` of a row."""
    return Running.from_json(orjson.loads(position), orjson.loads(laid), version, clock_starts)


def read(table_id: str, *, lock: bool = False, wait: bool = True) -> Running | None:
    """The game, if it is running. With `lock`, nobody else can change it until this transaction ends."""
    rows = sql.run((_LOCK if wait else _LOCK_IF_FREE) if lock else _READ, [table_id])
    if rows and lock:
        RUNNING_GAMES.taken(table_id, waited=wait)
    return from_row(*rows[0]) if rows else None


def versions(table_ids: list[str]) -> list[tuple[str, int, int | None]]:
    """Each table's id, version and, if it is running, the bits of the seats yet to move."""
    return sql.run(_VERSIONS, [table_ids])


def save(table_id: str, running: Running, now: float, *, read_at: int) -> bool:
    """Logs the new moves and stores where they lead, unless the version is no longer `read_at`.

    A game that is over must have been read under its lock.
    """
    moves = [
        {"turn": turn, "seat": seat, "at": laid.at, "made_by": laid.by, **_card_or_keep(laid)}
        for turn, seat, laid in running.new_moves
    ]
    values: dict[str, Any] = {"table": table_id, "moves": orjson.dumps(moves).decode()}
    if not running.over:
        values |= {
            "read_at": read_at,
            "turn": running.game.turn,
            "version": running.version,
            "waiting": running.waiting_bits,
            "laid": orjson.dumps(running.laid_json()).decode(),
            "starts": running.clock_starts,
            "due": running.due(now),
            "position": orjson.dumps(running.position(with_seed=True)),
        }
    return bool(sql.run(_CLOSE if running.over else _SAVE, values))


def append_unless_last(table_id: str, turn: int, seat: int, laid: Laid) -> bool:
    """Stores the move if `turn` is waiting for this seat and for some other. Otherwise changes nothing."""
    values = {
        "table": table_id,
        "turn": turn,
        "seat": seat,
        "bit": 1 << seat,
        "laid": orjson.dumps({str(seat): laid.to_json()}).decode(),
        "at": laid.at,
        "by": str(laid.by),
        **_card_or_keep(laid),
    }
    return bool(sql.run(_APPEND, values))


def _card_or_keep(laid: Laid) -> dict[str, Any]:
    return (
        {"card": laid.move, "keep": None}
        if isinstance(laid.move, int)
        else {"card": None, "keep": [*laid.move]}
    )


def save_results(table_id: str, game: Game, now: datetime) -> None:
    sql.run(_RESULTS, [list(game.scores), list(game.places), now, table_id])
