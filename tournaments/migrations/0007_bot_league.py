"""The standing event for bot accounts. It is made once, so an admin who edits or deletes it is obeyed."""

from datetime import time

from django.db import migrations


def add_league(apps, schema_editor):
    if standard := apps.get_model("games", "Variant").objects.filter(slug="standard").first():
        apps.get_model("tournaments", "Schedule").objects.create(
            name="Bot league",
            name_sr="Liga botova",
            every="quarter",
            # Off the hour and the half hour, when people's events start.
            at=time(0, 10),
            variant=standard,
            format="swiss",
            rounds=5,
            move_seconds=5,
            bank_seconds=10,
            bots={"easy": 1, "normal": 1, "strong": 1},
            fillers="normal",
            allow_bot_accounts=True,
            bots_only=True,
            max_entrants=40,
        )


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0006_bots_only")]
    operations = [migrations.RunPython(add_league, migrations.RunPython.noop)]
