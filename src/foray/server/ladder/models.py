"""The stored matches, and the summaries that spare pages and ratings from reading them.

Only the work process writes here, except that a page may add a `Practice`.
"""

from typing import ClassVar

from django.db import models
from django.utils import timezone

from foray.server.submissions.models import PlaysAs, Submission
from foray.server.teams.models import Team

LADDER_ID = 1


class StageKind(models.TextChoices):
    LADDER = "ladder"
    FINAL = "final"
    KNOCKOUT = "knockout"


class StageManager(models.Manager["Stage"]):
    def ladder(self) -> "Stage":
        return self.get_or_create(pk=LADDER_ID, defaults={"kind": StageKind.LADDER})[0]

    def add(self, kind: StageKind) -> "Stage":
        """A stage of a final. It picks its own id, since the ladder's is not taken from the database's counter."""
        return self.create(pk=max([LADDER_ID, *self.values_list("pk", flat=True)]) + 1, kind=kind)


class Stage(models.Model):
    """Matches that count together: those of the ladder, of one final, or of its knockout."""

    id = models.PositiveIntegerField(primary_key=True)
    kind = models.CharField(max_length=20, choices=StageKind)
    match_count = models.PositiveBigIntegerField(default=0)
    revision = models.PositiveBigIntegerField(default=0)
    """It rises whenever the stage gains matches or its entries change."""

    objects: ClassVar[StageManager] = StageManager()


class Terms(models.Model):
    """Everything but the bots and the maze seed that a match depends on."""

    digest = models.CharField(max_length=64, unique=True)
    content = models.BinaryField()
    """A `StoredTerms`, as JSON."""


class Bot(models.Model):
    """What is rated: one team's code, played in one way, under one set of conditions.

    A team that hands in the same file again gets the same bot, with the results that it had.
    """

    team = models.ForeignKey(Team, models.PROTECT, related_name="+", db_index=False)
    key = models.CharField(max_length=64)
    """A hash of the code and the conditions. It is private, as it could confirm a guess at the code."""
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="+")
    """The first version that had this code."""
    plays_as = models.CharField(max_length=20, choices=PlaysAs)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["team", "key"], name="one_bot_of_each_key"),)


class Entry(models.Model):
    """The bot that plays for a team in a stage, and the number of the version that it came from."""

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="entries", db_index=False)
    team = models.ForeignKey(Team, models.PROTECT, related_name="+")
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="entries")
    version = models.PositiveIntegerField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["stage", "team"], name="one_entry_of_each_team"),)


def entries_to_play(stage: int) -> models.QuerySet[Entry]:
    """A stage's entries, with all that it takes to find their code."""
    found = Entry.objects.filter(stage=stage).select_related("team", "bot__submission__team")
    return found.defer(*(f"bot__submission__{text}" for text in ("report", "problem", "compile_errors")))


class Match(models.Model):
    """A finished match. It is stored together with the other match of its pair, and never changes."""

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="+", db_index=False)
    number = models.PositiveBigIntegerField()
    """It counts the stage's matches from 0, so the other match of the pair is `number ^ 1`."""
    maze = models.PositiveIntegerField(null=True, blank=True)
    """The maze's place among those of a final or a knockout."""
    red_team = models.ForeignKey(Team, models.PROTECT, related_name="+", db_index=False)
    blue_team = models.ForeignKey(Team, models.PROTECT, related_name="+", db_index=False)
    red_bot = models.ForeignKey(Bot, models.PROTECT, related_name="+", db_index=False)
    blue_bot = models.ForeignKey(Bot, models.PROTECT, related_name="+", db_index=False)
    red_version = models.PositiveIntegerField()
    blue_version = models.PositiveIntegerField()
    terms = models.ForeignKey(Terms, models.PROTECT, related_name="+", db_index=False)
    signed_rng_seed = models.BigIntegerField()
    finished = models.DateTimeField(default=timezone.now)
    outcome = models.BinaryField()
    """An `Outcome`, as JSON. The details of its forfeits are private."""
    packed_moves = models.BinaryField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["stage", "number"], name="one_match_of_each_number"),
            models.UniqueConstraint(
                fields=["stage", "maze", "red_team", "blue_team"],
                condition=models.Q(maze__isnull=False),
                name="a_planned_match_counts_once",
            ),
        )
        # Each team is Red once in a pair, so Red's matches lead to all of them.
        indexes = (
            models.Index(fields=["stage", "red_team", "number"], name="matches_of_a_team"),
            models.Index(fields=["stage", "red_team", "blue_team", "number"], name="matches_of_a_pairing"),
        )


class Pairing(models.Model):
    """The sums of a bot's matches against one opponent. The opponent has a row of its own for the same matches."""

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="+", db_index=False)
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="+", db_index=False)
    opponent = models.ForeignKey(Bot, models.PROTECT, related_name="+", db_index=False)
    wins = models.PositiveBigIntegerField(default=0)
    losses = models.PositiveBigIntegerField(default=0)
    draws = models.PositiveBigIntegerField(default=0)
    efficiency_wins = models.PositiveBigIntegerField(default=0)
    forfeit_wins = models.PositiveBigIntegerField(default=0)
    forfeits = models.PositiveBigIntegerField(default=0)
    ticks = models.PositiveBigIntegerField(default=0)
    total_fuel = models.PositiveBigIntegerField(default=0)
    peak_fuel = models.PositiveBigIntegerField(default=0)
    splits = models.FloatField(default=0)
    """As in `Meetings`."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=["stage", "bot", "opponent"], name="one_row_of_each_pairing"),)


class ForfeitCause(models.Model):
    """One error of a bot, the first match that it ended, and how many it has ended."""

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="+", db_index=False)
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="+", db_index=False)
    digest = models.CharField(max_length=64)
    reason = models.CharField(max_length=20)
    first = models.ForeignKey(Match, models.PROTECT, related_name="+", db_index=False)
    times = models.PositiveBigIntegerField(default=1)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["stage", "bot", "digest"], name="one_row_of_each_cause"),)


class Leaderboard(models.Model):
    """A stage's standings as they were last fitted. They are one row, so that a page sees all of one fit."""

    stage = models.OneToOneField(Stage, models.PROTECT, primary_key=True, related_name="+")
    revision = models.PositiveBigIntegerField()
    """The revision of the stage that the fit began from."""
    content = models.BinaryField()
    """A list of `TeamStanding`, as JSON."""


class RatingPoint(models.Model):
    """A team's rating on the ladder at one time."""

    team = models.ForeignKey(Team, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    version = models.PositiveIntegerField()
    rating = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()


class JobState(models.TextChoices):
    WAITING = "waiting"
    DONE = "done"
    FAILED = "failed"


class Practice(models.Model):
    """An unrated match that a team has asked for. It keeps the logs, and is private to that team.

    With `source`, that text plays for the team. With `match`, that match is played again. Otherwise the team's current
    version plays.
    """

    team = models.ForeignKey(Team, models.PROTECT, related_name="practices", db_index=False)
    opponent = models.ForeignKey(Team, models.PROTECT, related_name="+", db_index=False)
    source = models.BinaryField(null=True, blank=True)
    match = models.ForeignKey(Match, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    created = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=20, choices=JobState, default=JobState.WAITING, db_index=True)
    problem = models.TextField(blank=True)
    """Why it could not be played. A bot that forfeits has played."""
    plays_as = models.CharField(max_length=20, choices=PlaysAs, blank=True)
    summary = models.TextField(blank=True)
    """How it went, in a few words."""

    class Meta:
        indexes = (models.Index(fields=["team", "created"], name="practices_of_a_team"),)


class PracticeResult(models.Model):
    """What a practice gave. It can be large, so a team keeps only its latest."""

    practice = models.OneToOneField(Practice, models.CASCADE, primary_key=True, related_name="result")
    is_red = models.BooleanField()
    """Whether the team that asked for it played Red."""
    terms = models.ForeignKey(Terms, models.PROTECT, related_name="+", db_index=False)
    signed_rng_seed = models.BigIntegerField()
    outcome = models.BinaryField()
    packed_moves = models.BinaryField()
    packed_record = models.BinaryField()
    """It has the logs and the errors of both sides."""


class Trouble(models.Model):
    """Something that keeps a part of the work from going on, for as long as it does. It is for organisers only."""

    work = models.CharField(max_length=100, primary_key=True)
    cause = models.TextField()
