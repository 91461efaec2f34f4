from django.db import migrations, models
from django.db.models import Exists, OuterRef


def mark_tables(apps, schema_editor):
    people = apps.get_model("games", "Seat").objects.filter(kind__in=("person", "guest"))
    in_events = apps.get_model("games", "Table").objects.exclude(event="")
    in_events.filter(~Exists(people.filter(table=OuterRef("pk")))).update(bots_only=True)


class Migration(migrations.Migration):
    dependencies = [("games", "0007_invitations")]

    operations = [
        migrations.AddField(
            model_name="table",
            name="bots_only",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("key", ""), ("status", "finished")),
                fields=["bots_only", "-finished_at", "-id"],
                name="table_by_kind",
            ),
        ),
        migrations.RunPython(mark_tables, migrations.RunPython.noop),
    ]
