from datetime import timedelta

from django.db import migrations, models
from django.db.models import Count, F, OuterRef, Subquery
from django.db.models.functions import Coalesce


def fill_in(apps, schema_editor):
    """Events that have begun keep their rules. Those to come are woken when their check-in opens."""
    tournaments = apps.get_model("tournaments", "Tournament").objects
    tournaments.exclude(status="scheduled").update(edition=1)
    tournaments.filter(status="scheduled", check_in_minutes__gt=0).update(
        due_at=F("starts_at") - F("check_in_minutes") * timedelta(minutes=1)
    )
    people = (
        apps.get_model("tournaments", "Entry")
        .objects.filter(tournament=OuterRef("pk"), kind="person")
        .exclude(status__in=("withdrawn", "removed"))
        .values("tournament")
        .annotate(count=Count("pk"))
    )
    tournaments.update(people=Coalesce(Subquery(people.values("count")), 0))


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0002_shipped_schedules")]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="edition",
            field=models.PositiveSmallIntegerField(
                choices=[(1, "First"), (2, "Second")], default=2, editable=False
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="people",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(
                condition=models.Q(("round_times", []), _negated=True),
                fields=["starts_at"],
                name="tournament_with_times",
            ),
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
