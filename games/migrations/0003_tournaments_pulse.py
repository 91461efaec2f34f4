from django.db import migrations, models

# So that tournaments get back the time that this upgrade takes.
_START_FROM_THE_LAST_PULSE = """
    INSERT INTO games_pulse (name, kind, at)
    SELECT 'tournaments', 'event', at FROM games_pulse WHERE kind = 'web' ORDER BY at DESC LIMIT 1
"""


class Migration(migrations.Migration):
    dependencies = [("games", "0002_shipped_variants")]

    operations = [
        migrations.AlterField(
            model_name="pulse",
            name="kind",
            field=models.CharField(
                choices=[("web", "Web"), ("sweep", "Sweep"), ("event", "Tournaments")], max_length=5
            ),
        ),
        migrations.RunSQL(_START_FROM_THE_LAST_PULSE, "DELETE FROM games_pulse WHERE kind = 'event'"),
    ]
