"""The rules, each variant's own, and the lesson."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from games.engine import Rules
from games.models import Variant
from games.services.start import HOUSE_BOT_NAMES
from lobby import lesson


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    context = {
        "counts": [Rules.standard(players) for players in range(2, 11)],
        "variants": Variant.objects.filter(archived=False),
    }
    return render(request, "lobby/rules.html", context)


@require_safe
def variant(request: HttpRequest, slug: str) -> HttpResponse:
    chosen = get_object_or_404(Variant, slug=slug)
    counts = chosen.rules_by_players()
    asked = request.GET.get("players", "4")
    shown = next((each for each in counts.values() if str(each.players) == asked), None)
    shown = shown or next(iter(counts.values()), None)
    context: dict[str, Any] = {"variant": chosen, "counts": counts.values(), "rules": shown}
    if shown:
        context["ranks"] = range(1, shown.top_rank + 1)
    return render(request, "lobby/variant.html", context)


@require_safe
def learn(request: HttpRequest) -> HttpResponse:
    return render(
        request,
        "lobby/learn.html",
        {"lesson": {"steps": lesson.steps(), "bots": [*HOUSE_BOT_NAMES.values()]}},
    )
