from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]
    operations = [
        migrations.AddField(
            "user",
            "seen_language",
            models.CharField(blank=True, db_default="", default="", editable=False, max_length=12),
        )
    ]
