from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from ratings.models import RatedGame
from ratings.services import ledger, rebuild


class Command(BaseCommand):
    help = "Replays the ledger's games in order, leaving out voided ones. It is safe on a live site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--check",
            action="store_true",
            help="change nothing, and exit 1 if a rebuild would change a number",
        )

    def handle(self, *args: Any, check: bool, verbosity: int, **options: Any) -> None:
        total = RatedGame.objects.filter(voided=False).count()
        with tqdm(total=total, unit="game", file=options.get("stderr"), disable=not verbosity) as bar:
            report = rebuild.check(bar.update) if check else rebuild.rebuild(bar.update)
        differences = (
            f"voided games: {report.voided_games}, ledger rows: {report.wrong_rows}, "
            f"ratings: {report.wrong_ratings}"
        )
        if check and not report.same:
            raise CommandError(f"The stored ratings differ from a rebuild ({differences}).")
        outcome = "The stored ratings equal a rebuild." if report.same else f"Changed: {differences}."
        self.stdout.write(f"Games replayed: {report.games}. {outcome}")
        if check:
            if waiting := ledger.waiting_games().count():
                self.stdout.write(f"Finished games not yet rated: {waiting}.")
        elif rated := ledger.rate_missed():
            self.stdout.write(f"Waiting games rated afterwards: {rated}.")
