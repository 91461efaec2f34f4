from collections.abc import Callable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.engine.rules import MAX_HANDS, MIN_PLAYERS
from games.models import Table, Variant
from games.models.tables import DEFAULT_MOVE_SECONDS
from games.services import tables
from games.templatetags.game_tags import move_time
from punkbase.forms import ServiceForm

_CLOCKS = (5, 10, 15, 30, 60, 120, 600, 3600, 8 * 3600, 86400, 3 * 86400, 7 * 86400)


def _numbers(least: int, most: int) -> list[tuple[int, str]]:
    return [(number, str(number)) for number in range(least, most + 1)]


class NewTableForm(ServiceForm):
    refusal_fields = {"bad_player_count": "players", "too_many_bots": "bots", "no_such_variant": "variant"}

    variant = forms.ModelChoiceField(
        Variant.objects.filter(archived=False).prefetch_related("rules"),
        label=_("Variant"),
        to_field_name="slug",
        initial="standard",
    )
    players = forms.TypedChoiceField(
        label=_("Players"),
        coerce=int,
        choices=_numbers(MIN_PLAYERS, MAX_HANDS),
        initial=4,
        widget=forms.RadioSelect,
    )
    bots = forms.TypedChoiceField(
        label=_("How many of them are bots"),
        coerce=int,
        choices=_numbers(0, MAX_HANDS - 1),
        initial=0,
        widget=forms.RadioSelect,
    )
    level = forms.ChoiceField(
        label=_("The bots' level"),
        choices=[("easy", _("Easy")), ("normal", _("Normal")), ("strong", _("Strong"))],
        initial="normal",
        widget=forms.RadioSelect,
    )
    move_seconds = forms.TypedChoiceField(
        label=_("Clock"),
        coerce=int,
        choices=lambda: [(seconds, move_time(seconds)) for seconds in _CLOCKS],
        initial=DEFAULT_MOVE_SECONDS,
    )
    rated = forms.BooleanField(
        label=_("Rated"),
        required=False,
        initial=True,
        help_text=_("An unrated game against bots offers hints."),
    )
    private = forms.BooleanField(
        label=_("Private"),
        required=False,
        help_text=_("Only people with your link can join, watch or replay it."),
    )

    def __init__(self, *args: Any, can_be_rated: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        if not can_be_rated:
            del self.fields["rated"]

    def variants(self) -> dict[str, Any]:
        """For the page's script, which offers only what the chosen variant allows."""
        return {
            variant.slug: {
                "players": list(variant.rules_by_players()),
                "rated": variant.rated,
                "description": variant.local_description,
            }
            for variant in self.fields["variant"].queryset  # type: ignore[attr-defined]
        }

    def open(self, user: User, open_table: Callable[..., Table] = tables.open_table) -> Table | None:
        """The new table, or None with the cause among the form's errors."""
        with self.showing_refusals() as chosen:
            return open_table(
                user,
                chosen["variant"],
                chosen["players"],
                bots=[chosen["level"]] * chosen["bots"],
                move_seconds=chosen["move_seconds"],
                rated=None if chosen.get("rated") else False,
                private=chosen.get("private", False),
            )
        return None
