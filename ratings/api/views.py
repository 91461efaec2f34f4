from typing import Any

from django.db.models import Case, F, QuerySet, When
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from games.services import visibility
from games.services.state import visible_table
from punkbase.api import errors
from ratings.api import serializers
from ratings.ladders import LADDERS
from ratings.models import Change
from ratings.services import profile
from ratings.services.current import known_ladder, ratings_of
from ratings.services.leaderboard import Board, Cursor, Group, known_group, ranking_of_bots
from ratings.services.table import ratings_at

_NAME = OpenApiParameter("name", str, OpenApiParameter.PATH, description="In any letter case.")
_LADDER = OpenApiParameter("ladder", str, OpenApiParameter.PATH, enum=LADDERS)
_PAGING = (
    OpenApiParameter("group", str, enum=Group.values, default=Group.RANKED.value),
    OpenApiParameter("cursor", str, description="From `next`."),
)


class Player(APIView):
    @extend_schema(
        summary="A player and their ratings",
        parameters=[_NAME],
        responses={200: serializers.RatedPlayerSerializer, **errors(404)},
    )
    def get(self, request: Request, name: str) -> Response:
        player = profile.player_named(name)
        found = {
            "username": player.username,
            "kind": player.kind,
            "owner": player.owner and player.owner.username,
            "ratings": ratings_of(player),
        }
        return Response(serializers.RatedPlayerSerializer(found).data)


@extend_schema(
    summary="A player's rating changes on one ladder, newest first",
    parameters=[_NAME, _LADDER],
    responses={200: serializers.LedgerRowSerializer, **errors(404)},
)
class History(generics.ListAPIView[Change]):
    queryset = Change.objects.none()
    serializer_class = serializers.LedgerRowSerializer
    ordering = "-game_id"

    def get_queryset(self) -> QuerySet[Change]:
        rows = profile.history(profile.player_named(self.kwargs["name"]), known_ladder(self.kwargs["ladder"]))
        shown = When(visibility.visible(self.request.user.pk, "game__table"), then=F("game__table_id"))
        return rows.annotate(shown_table=Case(shown))


class Leaderboard(APIView):
    @extend_schema(
        summary="A ladder's leaderboard, best first",
        parameters=[_LADDER, *_PAGING],
        responses={200: serializers.LeaderboardSerializer, **errors(404)},
    )
    def get(self, request: Request, ladder: str) -> Response:
        board = Board(known_ladder(ladder), known_group(request.query_params.get("group")))
        return Response(serializers.LeaderboardSerializer(_page(request, board)).data)


class BotRanking(APIView):
    @extend_schema(
        summary="Bot accounts and the house bots by their rating on the bots ladder, best first",
        parameters=list(_PAGING),
        responses={200: serializers.BotRankingSerializer, **errors()},
    )
    def get(self, request: Request) -> Response:
        board = ranking_of_bots(known_group(request.query_params.get("group")))
        return Response(serializers.BotRankingSerializer(_page(request, board)).data)


def _page(request: Request, board: Board) -> dict[str, Any]:
    page = board.page(Cursor.parse(request.query_params.get("cursor")))
    following = page.next and replace_query_param(request.build_absolute_uri(), "cursor", str(page.next))
    return {"results": page.rows, "next": following}


class TableRatings(APIView):
    @extend_schema(
        summary="Each seat's rating and, once the game is rated, its change and the reason",
        parameters=[
            OpenApiParameter("key", str, description="A private table's key, unless the caller sits at it.")
        ],
        responses={200: serializers.TableRatingsSerializer, **errors(404)},
    )
    def get(self, request: Request, id: str) -> Response:
        state = visible_table(id, request.user.pk, request.query_params.get("key"))
        return Response(serializers.TableRatingsSerializer(ratings_at(state.table, state.seats)).data)
