from typing import Any

from django import template

from coach.services.puzzles import attempts, days

register = template.Library()


@register.inclusion_tag("coach/puzzle/_entry.html")
def puzzle_entry(user_id: int | None) -> dict[str, Any]:
    if user_id is None:
        return {}
    today = days.today()
    return {
        "answered": attempts.attempt_at(today, user_id) is not None,
        "streak": attempts.streak(user_id, today).current,
    }
