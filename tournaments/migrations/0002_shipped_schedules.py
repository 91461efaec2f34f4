"""The recurring events that a new site has. They are made once, so an admin's edits stay."""

from datetime import time

from django.db import migrations

SCHEDULES = [
    {
        "name": "Hourly against the bots",
        "name_sr": "Svakog sata protiv botova",
        "every": "hourly",
        "at": time(0),
        "rounds": 3,
        "move_seconds": 20,
        "bots": {"easy": 4, "normal": 4, "strong": 3},
        "allow_bot_accounts": True,
    },
    {
        "name": "Daily Swiss",
        "name_sr": "Dnevni švajcarac",
        "every": "daily",
        "at": time(18, 30),
        "rounds": 5,
    },
]


def add_schedules(apps, schema_editor):
    standard = apps.get_model("games", "Variant").objects.filter(slug="standard").first()
    for values in SCHEDULES if standard else []:
        apps.get_model("tournaments", "Schedule").objects.create(variant=standard, format="swiss", **values)


class Migration(migrations.Migration):
    dependencies = [("games", "0002_shipped_variants"), ("tournaments", "0001_initial")]
    operations = [migrations.RunPython(add_schedules, migrations.RunPython.noop)]
