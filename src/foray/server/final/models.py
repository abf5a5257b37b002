from typing import ClassVar

from django.db import models
from django.utils import timezone

from foray.server.ladder.models import JobState, Stage


class FinalState(models.TextChoices):
    PLAYING = "playing"
    KNOCKOUT = "knockout"
    DONE = "done"


class FinalManager(models.Manager["Final"]):
    def current(self) -> "Final | None":
        return self.select_related("stage").defer("pairings").filter(is_current=True).first()


class Final(models.Model):
    """A tournament among the versions that the deadline froze, and the knockout that follows it.

    It keeps the settings that it began with. One that is set aside keeps its matches too.
    """

    stage = models.OneToOneField(Stage, models.PROTECT, related_name="+")
    knockout_stage = models.OneToOneField(Stage, models.PROTECT, related_name="+")
    is_current = models.BooleanField(default=True)
    may_return = models.BooleanField(default=False)
    """Whether it was set aside only because the deadline was moved."""
    state = models.CharField(max_length=20, choices=FinalState, default=FinalState.PLAYING)
    began = models.DateTimeField(default=timezone.now)
    secret_seed = models.PositiveBigIntegerField()
    conditions = models.CharField(max_length=64)
    """The digest of the conditions that it is played under."""
    mazes = models.PositiveIntegerField()
    """How many mazes of each recipe a pairing plays."""
    pairings = models.JSONField()
    """A list of the ids of two teams."""
    planned = models.PositiveBigIntegerField()
    """How many matches that makes."""
    knockout_size = models.PositiveIntegerField()
    knockout_mazes = models.PositiveIntegerField()
    seeds = models.JSONField(default=list)
    """The ids of the teams of the knockout, best first."""

    objects: ClassVar[FinalManager] = FinalManager()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["is_current"], condition=models.Q(is_current=True), name="one_final_counts"
            ),
        )

    @property
    def played(self) -> int:
        return self.stage.match_count


class ChoreKind(models.TextChoices):
    COPIES = "copies", "search for copies"
    EXPORT = "export", "export of the site"


class ChoreManager(models.Manager["Chore"]):
    def ask(self, kind: ChoreKind) -> None:
        Chore(kind=kind).save()


class Chore(models.Model):
    """The latest request for something slow, which the work process does. It is for organisers only."""

    kind = models.CharField(max_length=20, choices=ChoreKind, primary_key=True)
    asked = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=20, choices=JobState, default=JobState.WAITING)
    finished = models.DateTimeField(null=True, blank=True)
    problem = models.TextField(blank=True)
    result = models.BinaryField(default=b"")

    objects: ClassVar[ChoreManager] = ChoreManager()
