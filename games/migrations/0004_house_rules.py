import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_coach_and_reviews"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="house_rules",
            field=models.JSONField(default=dict, help_text="The options. One that is missing is standard."),
        ),
        migrations.AddField(
            model_name="game",
            name="real_cards",
            field=models.BooleanField(db_default=False, default=False, verbose_name="played with real cards"),
        ),
        migrations.AddField(
            model_name="seat",
            name="invited",
            field=models.ForeignKey(
                help_text="On a score pad: the account that is offered this seat, until it answers.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="invitations",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="bid",
            name="chosen_by",
            field=models.CharField(
                choices=[("person", "person"), ("bot", "bot"), ("timer", "timer")], max_length=6
            ),
        ),
        migrations.AlterField(
            model_name="game",
            name="due_at",
            field=models.DateTimeField(help_text="When a bot or the timer is to move.", null=True),
        ),
        migrations.AlterField(
            model_name="game",
            name="step",
            field=models.PositiveBigIntegerField(
                default=0, help_text="Grows with every bid, card and take-back."
            ),
        ),
        migrations.AlterField(
            model_name="play",
            name="chosen_by",
            field=models.CharField(
                choices=[("person", "person"), ("bot", "bot"), ("timer", "timer")], max_length=6
            ),
        ),
        migrations.AlterField(
            model_name="round",
            name="trump_card",
            field=models.CharField(blank=True, help_text="Blank if none was turned up.", max_length=2),
        ),
        migrations.CreateModel(
            name="TakeBack",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "moves",
                    models.JSONField(
                        help_text="The move in question and those after it, each as [position, move]."
                    ),
                ),
                (
                    "agreed",
                    models.JSONField(default=list, help_text="The positions of those who have said yes."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("asked", "not answered"),
                            ("granted", "granted"),
                            ("refused", "refused"),
                            ("withdrawn", "withdrawn"),
                            ("lapsed", "overtaken by the next move"),
                        ],
                        default="asked",
                        max_length=9,
                    ),
                ),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="take_backs",
                        to="games.round",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="take_backs",
                        to="games.seat",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("status", "asked")), fields=("round",), name="one_open_take_back"
                    )
                ],
            },
        ),
    ]
