from django.db import models
from django.db.models import Q

from games.models import Table
from tournaments.formats import Seating
from tournaments.models.entries import Entry
from tournaments.models.tournaments import Tournament


class Round(models.Model):
    """A round that was seated or, in a league, is drawn to come. An arena has none."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="round_rows", db_index=False)
    number = models.PositiveSmallIntegerField()
    # `[entry ids, fillers]` for each table.
    draw = models.JSONField(default=list)
    started_at = models.DateTimeField(null=True)
    # A room's timer has an end while it runs, and seconds left while it is paused. It only tells the time.
    timer_minutes = models.PositiveSmallIntegerField(null=True)
    timer_ends_at = models.DateTimeField(null=True)
    timer_left = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ("number",)
        constraints = (models.UniqueConstraint(fields=["tournament", "number"], name="one_round_a_number"),)

    def __str__(self) -> str:
        return f"{self.tournament_id}, round {self.number}"

    @property
    def seatings(self) -> list[Seating]:
        return [Seating(tuple(entries), fillers) for entries, fillers in self.draw]


class Game(models.Model):
    """One game of a tournament. It is drawn first, and gets its table when its turn comes."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="games", db_index=False)
    round = models.PositiveIntegerField()
    # The table's number in its round, and the game's number in a knockout match, both from 1.
    match = models.PositiveSmallIntegerField()
    number = models.PositiveSmallIntegerField(default=1)
    table = models.OneToOneField(Table, models.PROTECT, null=True, related_name="+")
    # A game in a room has no `table`. This is its id, and the key on its slip can report its result.
    room_id = models.CharField(max_length=10, null=True, blank=True, unique=True, db_collation="C")
    slip_key = models.CharField(max_length=20, null=True, blank=True, unique=True, db_collation="C")
    # Set from when the game may start until it has.
    opens_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    # Its table was cancelled or voided.
    annulled = models.BooleanField(default=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["tournament", "round", "match", "number"], name="one_game_a_place_in_the_draw"
            ),
        )
        indexes = (
            models.Index(fields=["tournament", "id"], name="game_in_order"),
            models.Index(fields=["tournament"], name="game_unfinished", condition=Q(finished_at=None)),
        )

    def __str__(self) -> str:
        return f"{self.tournament_id}, round {self.round}, table {self.match}, game {self.number}"

    @property
    def status(self) -> str:
        """Its table's or, in a room, what that would be."""
        if self.table:
            return self.table.status
        return Table.Status.FINISHED if self.finished_at else Table.Status.PLAYING


class Result(models.Model):
    """One seat of a game. `entry` is null for a filler bot, and the figures are null until the game ends."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="results", db_index=False)
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="results", db_index=False)
    # The game's, here so that a constraint can keep an entry from two tables at once.
    round = models.PositiveIntegerField()
    number = models.PositiveSmallIntegerField()
    seat = models.PositiveSmallIntegerField(null=True)
    # The entrant had gone when the game started. Online a bot took the seat. They forfeit.
    stand_in = models.BooleanField(default=False)
    place = models.PositiveSmallIntegerField(null=True)
    score = models.PositiveSmallIntegerField(null=True)
    forfeit = models.BooleanField(default=False)
    points = models.FloatField(null=True)

    class Meta:
        ordering = ("seat", "id")
        constraints = (models.UniqueConstraint(fields=["entry", "round", "number"], name="one_seat_a_round"),)
        indexes = (models.Index(fields=["game"], name="result_by_game"),)

    def __str__(self) -> str:
        return f"Game {self.game_id}, seat {self.seat}"
