from typing import Any

from django import template

from lobby import quick_tables
from lobby.models import QuickTable

register = template.Library()


@register.inclusion_tag("lobby/_quick_wait.html")
def quick_wait(table: dict[str, Any]) -> dict[str, Any]:
    """The waiting room's part for a player of quick match. `table` is the table's payload."""
    waits = table["status"] == "waiting" and table["you"] is not None
    if not (waits and QuickTable.objects.filter(table=table["id"]).exists()):
        return {}
    return {"table_id": table["id"], **quick_tables.outlook(table["id"])}
