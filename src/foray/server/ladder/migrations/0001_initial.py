import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("submissions", "0001_initial"),
        ("teams", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Stage",
            fields=[
                ("id", models.PositiveIntegerField(primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("ladder", "Ladder"), ("final", "Final"), ("knockout", "Knockout")], max_length=20
                    ),
                ),
                ("match_count", models.PositiveBigIntegerField(default=0)),
                ("revision", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Practice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.BinaryField(blank=True, null=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("done", "Done"), ("failed", "Failed")],
                        db_index=True,
                        default="waiting",
                        max_length=20,
                    ),
                ),
                ("problem", models.TextField(blank=True)),
                (
                    "plays_as",
                    models.CharField(
                        blank=True,
                        choices=[("plain", "plain Python"), ("compiled", "compiled Python"), ("wasm", "a wasm module")],
                        max_length=20,
                    ),
                ),
                ("summary", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Terms",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Trouble",
            fields=[
                ("work", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("cause", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Bot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                (
                    "plays_as",
                    models.CharField(
                        choices=[("plain", "plain Python"), ("compiled", "compiled Python"), ("wasm", "a wasm module")],
                        max_length=20,
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="submissions.submission"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="teams.team"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Leaderboard",
            fields=[
                (
                    "stage",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="ladder.stage",
                    ),
                ),
                ("revision", models.PositiveBigIntegerField()),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                (
                    "bot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="entries", to="ladder.bot"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="teams.team"),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="ladder.stage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveBigIntegerField()),
                ("maze", models.PositiveIntegerField(blank=True, null=True)),
                ("red_version", models.PositiveIntegerField()),
                ("blue_version", models.PositiveIntegerField()),
                ("signed_rng_seed", models.BigIntegerField()),
                ("finished", models.DateTimeField(default=django.utils.timezone.now)),
                ("outcome", models.BinaryField()),
                ("packed_moves", models.BinaryField()),
                (
                    "blue_bot",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ladder.bot"
                    ),
                ),
                (
                    "blue_team",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="teams.team"
                    ),
                ),
                (
                    "red_bot",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ladder.bot"
                    ),
                ),
                (
                    "red_team",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="teams.team"
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ladder.stage"
                    ),
                ),
                (
                    "terms",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ladder.terms"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ForfeitCause",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                ("reason", models.CharField(max_length=20)),
                ("times", models.PositiveBigIntegerField(default=1)),
                (
                    "bot",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ladder.bot"
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ladder.stage"
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ladder.match"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pairing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("wins", models.PositiveBigIntegerField(default=0)),
                ("losses", models.PositiveBigIntegerField(default=0)),
                ("draws", models.PositiveBigIntegerField(default=0)),
                ("efficiency_wins", models.PositiveBigIntegerField(default=0)),
                ("forfeit_wins", models.PositiveBigIntegerField(default=0)),
                ("forfeits", models.PositiveBigIntegerField(default=0)),
                ("ticks", models.PositiveBigIntegerField(default=0)),
                ("total_fuel", models.PositiveBigIntegerField(default=0)),
                ("peak_fuel", models.PositiveBigIntegerField(default=0)),
                ("splits", models.FloatField(default=0)),
                (
                    "bot",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ladder.bot"
                    ),
                ),
                (
                    "opponent",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ladder.bot"
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ladder.stage"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PracticeResult",
            fields=[
                (
                    "practice",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="result",
                        serialize=False,
                        to="ladder.practice",
                    ),
                ),
                ("is_red", models.BooleanField()),
                ("signed_rng_seed", models.BigIntegerField()),
                ("outcome", models.BinaryField()),
                ("packed_moves", models.BinaryField()),
                ("packed_record", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="practice",
            name="match",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="ladder.match",
            ),
        ),
        migrations.AddField(
            model_name="practice",
            name="opponent",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="teams.team"
            ),
        ),
        migrations.AddField(
            model_name="practice",
            name="team",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="practices", to="teams.team"
            ),
        ),
        migrations.CreateModel(
            name="RatingPoint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("version", models.PositiveIntegerField()),
                ("rating", models.FloatField()),
                ("low", models.FloatField()),
                ("high", models.FloatField()),
                (
                    "team",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="teams.team"),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="bot",
            constraint=models.UniqueConstraint(fields=("team", "key"), name="one_bot_of_each_key"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("stage", "team"), name="one_entry_of_each_team"),
        ),
        migrations.AddConstraint(
            model_name="forfeitcause",
            constraint=models.UniqueConstraint(fields=("stage", "bot", "digest"), name="one_row_of_each_cause"),
        ),
        migrations.AddConstraint(
            model_name="pairing",
            constraint=models.UniqueConstraint(fields=("stage", "bot", "opponent"), name="one_row_of_each_pairing"),
        ),
        migrations.AddField(
            model_name="practiceresult",
            name="terms",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ladder.terms"
            ),
        ),
        migrations.AddIndex(
            model_name="practice",
            index=models.Index(fields=["team", "created"], name="practices_of_a_team"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["stage", "red_team", "number"], name="matches_of_a_team"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["stage", "red_team", "blue_team", "number"], name="matches_of_a_pairing"),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(fields=("stage", "number"), name="one_match_of_each_number"),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(
                condition=models.Q(("maze__isnull", False)),
                fields=("stage", "maze", "red_team", "blue_team"),
                name="a_planned_match_counts_once",
            ),
        ),
    ]
