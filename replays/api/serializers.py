from typing import Any

from rest_framework import serializers as s

from games.models import Seat, Table


class ReplaySeatSerializer(s.Serializer[Any]):
    name = s.CharField()
    bot = s.SerializerMethodField(help_text="A house bot's level.")
    score = s.IntegerField()
    place = s.IntegerField()
    forfeited = s.SerializerMethodField()

    def get_bot(self, seat: Seat) -> str | None:
        return seat.bot or None

    def get_forfeited(self, seat: Seat) -> bool:
        return bool(seat.forfeit)


class ReplaySerializer(s.Serializer[Any]):
    id = s.CharField(help_text="The table's.")
    variant = s.CharField(source="variant.slug")
    players = s.IntegerField()
    rated = s.BooleanField()
    private = s.BooleanField()
    voided = s.SerializerMethodField()
    tournament = s.SerializerMethodField(help_text="The tournament's id.")
    finished_at = s.DateTimeField()
    seats = ReplaySeatSerializer(many=True)

    def get_voided(self, table: Table) -> bool:
        return table.voided_at is not None

    def get_tournament(self, table: Table) -> str | None:
        return table.event or None


class ReplayPageSerializer(s.Serializer[Any]):
    results = ReplaySerializer(many=True)
    next = s.URLField(allow_null=True)
