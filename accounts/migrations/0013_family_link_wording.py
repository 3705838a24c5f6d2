from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0012_shared_devices"),
    ]

    operations = [
        migrations.AlterField(
            model_name="signuppolicy",
            name="mode",
            field=models.CharField(
                choices=[
                    ("open", "Open: anyone who finds the site"),
                    ("invitation", "By invitation only: people with a family’s link, or an open table’s"),
                    ("closed", "Closed: nobody, not even guests"),
                ],
                default="open",
                help_text="People who have an account can always sign in, and you can always add a user yourself.",
                max_length=10,
                verbose_name="who may join",
            ),
        ),
    ]
