"""`punk verify`."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from games.engine.errors import RecordError
from games.engine.files import read_records
from games.engine.records import verify_record


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="punk verify", description="Replay records, and say whether each is a true game of Punk."
    )
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="one JSON document or JSON Lines; - reads stdin"
    )
    all_true = True
    for path in parser.parse_args(argv).files:
        name = path.encode(errors="replace").decode()
        true = false = 0
        for fault in _faults(path):
            if fault is None:
                true += 1
            else:
                false += 1
                print(f"{name}: {fault}")
        if false:
            all_true = False
        else:
            print(f"{name}: {true} true game{'' if true == 1 else 's'}")
    return 0 if all_true else 1


def _faults(path: str) -> Iterator[str | None]:
    """The first fault of each record, or None for a true game."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            for number, (line, record) in enumerate(read_records(file), 1):
                try:
                    verify_record(record)
                except RecordError as error:
                    yield f"record {number} (line {line}): {error}"
                    # Some other kind of file, such as a list of numbers, would give a fault an item.
                    if not isinstance(record, dict):
                        return
                else:
                    yield None
    except RecordError as error:
        yield str(error)
    except OSError as error:
        yield f"can't be read: {error.strerror}"
