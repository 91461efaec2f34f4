from typing import Any

from django import template

from coach.services.puzzles import attempts, days

register = template.Library()


@register.inclusion_tag("coach/puzzle/_entry.html")
def puzzle_entry(user_id: int | None) -> dict[str, Any]:
    if user_id is None:
        return {}
    streak = attempts.streak(user_id, days.today())
    return {"answered": streak.tried_today, "streak": streak.current}
