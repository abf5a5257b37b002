import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("ladder", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Chore",
            fields=[
                (
                    "kind",
                    models.CharField(
                        choices=[("copies", "search for copies"), ("export", "export of the site")],
                        max_length=20,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("asked", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("done", "Done"), ("failed", "Failed")],
                        default="waiting",
                        max_length=20,
                    ),
                ),
                ("finished", models.DateTimeField(blank=True, null=True)),
                ("problem", models.TextField(blank=True)),
                ("result", models.BinaryField(default=b"")),
            ],
        ),
        migrations.CreateModel(
            name="Final",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_current", models.BooleanField(default=True)),
                ("may_return", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[("playing", "Playing"), ("knockout", "Knockout"), ("done", "Done")],
                        default="playing",
                        max_length=20,
                    ),
                ),
                ("began", models.DateTimeField(default=django.utils.timezone.now)),
                ("secret_seed", models.PositiveBigIntegerField()),
                ("conditions", models.CharField(max_length=64)),
                ("mazes", models.PositiveIntegerField()),
                ("pairings", models.JSONField()),
                ("planned", models.PositiveBigIntegerField()),
                ("knockout_size", models.PositiveIntegerField()),
                ("knockout_mazes", models.PositiveIntegerField()),
                ("seeds", models.JSONField(default=list)),
                (
                    "knockout_stage",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ladder.stage"
                    ),
                ),
                (
                    "stage",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ladder.stage"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_current", True)), fields=("is_current",), name="one_final_counts"
                    )
                ],
            },
        ),
    ]
