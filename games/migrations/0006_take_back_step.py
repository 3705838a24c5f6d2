from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0005_score_pad_date"),
    ]

    operations = [
        migrations.AddField(
            model_name="takeback",
            name="step",
            field=models.PositiveBigIntegerField(default=0, help_text="The game's, when this was asked."),
        ),
    ]
