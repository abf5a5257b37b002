from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, ClassVar

from django.db import models, transaction
from django.utils import timezone

from foray.files import MIB
from foray.loading.bot_spec import BotSpec
from foray.sandbox.own_files import ARCHIVE_SUFFIXES
from foray.server.current import contest
from foray.server.refusals import ClosedError, RefusedError, TooLargeError, TooOftenError
from foray.server.teams.models import Person, Team, TeamKind

SUFFIXES = (".py", ".wasm", *ARCHIVE_SUFFIXES)
MAX_FILE_NAME = 200
HOUR = timedelta(hours=1)


class CheckState(models.TextChoices):
    """A submission is waiting, then being checked, and then accepted or rejected for good."""

    WAITING = "waiting"
    CHECKING = "checking"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class PlaysAs(models.TextChoices):
    PLAIN = "plain", "plain Python"
    COMPILED = "compiled", "compiled Python"
    WASM = "wasm", "a wasm module"


UNDECIDED = (CheckState.WAITING, CheckState.CHECKING)


def suffix_of(file_name: str, data: bytes) -> str:
    """The suffix under which an upload is stored. One that cannot be a bot, by its name or its size, is refused."""
    limit = contest().settings.limits.upload_mib
    if len(data) > limit * MIB:
        raise TooLargeError(f"The file is larger than the limit of {limit} MiB.")
    suffix = next((suffix for suffix in SUFFIXES if file_name.lower().endswith(suffix)), None)
    if suffix is None:
        hint = " Export the notebook's code as a .py file." if file_name.lower().endswith(".ipynb") else ""
        raise RefusedError(f"A bot is a .py file, a .wasm module, or a zip or tar archive that holds one.{hint}")
    if not data:
        raise RefusedError("The file is empty.")
    return suffix


def check_hourly(earlier: models.QuerySet[Any], most: int, now: datetime, complaint: str) -> None:
    """Refuse one more if `most` of the earlier rows were created within an hour. `complaint` has a place for `most`."""
    recent = earlier.filter(created__gt=now - HOUR).order_by("-created").values_list("created", flat=True)
    for oldest in recent[most - 1 : most]:
        raise TooOftenError(complaint.format(most), (oldest + HOUR - now).total_seconds())


class SubmissionManager(models.Manager["Submission"]):
    def submit(
        self, team: Team, person: Person | None, file_name: str, data: bytes, received: datetime | None = None
    ) -> "Submission":
        """Keep a file as the team's next version. Once this returns, no crash can lose it.

        The same file twice in a row, as from a double click, is one version. `received` is what the deadline binds.
        """
        suffix, received = suffix_of(file_name, data), received or timezone.now()
        upload = contest().name_for(data, suffix)
        with transaction.atomic():
            team.lock()
            last = self.filter(team=team).order_by("-number").first()
            if last is not None and last.upload == upload:
                return last
            self._admit(team, upload, len(data), received)
            contest().keep(data, suffix)
            return self.create(
                team=team,
                number=last.number + 1 if last else 1,
                person=person,
                file_name="".join(filter(str.isprintable, file_name))[-MAX_FILE_NAME:],
                upload=upload,
                size=len(data),
                created=received,
            )

    def _admit(self, team: Team, upload: str, size: int, received: datetime) -> None:
        settings = contest().settings
        if team.is_withdrawn:
            raise ClosedError("This team has been withdrawn from the contest.")
        if team.kind != TeamKind.PARTICIPANT:
            return
        if settings.is_closed(received):
            raise ClosedError("The deadline has passed, so the contest takes no more versions.")
        own, limits = self.filter(team=team), settings.limits
        check_hourly(own, limits.uploads_per_hour, received, "A team may submit {:,} versions in an hour.")
        if sum((dict(own.values_list("upload", "size")) | {upload: size}).values()) > limits.stored_mib * MIB:
            raise TooLargeError(
                f"A team's versions may take {limits.stored_mib:,} MiB in all. Ask the organiser for more."
            )

    def playing(self) -> models.QuerySet["Submission"]:
        """The version that plays for each team."""
        return self.filter(is_playing=True, team__is_withdrawn=False)

    def to_build(self) -> models.QuerySet["Submission"]:
        """The versions that play plain only because they have not been compiled yet."""
        return self.playing().filter(plays_as=PlaysAs.PLAIN, compile_errors="")

    def undecided(self) -> models.QuerySet["Submission"]:
        return self.filter(state__in=UNDECIDED)


class Submission(models.Model):
    """One version of a team's bot. Its number, its time and the way it plays are public, and all else is private."""

    team = models.ForeignKey(Team, models.PROTECT, related_name="submissions")
    number = models.PositiveIntegerField()
    """It counts the team's versions from 1."""
    person = models.ForeignKey(Person, models.SET_NULL, null=True, blank=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    file_name = models.CharField(max_length=MAX_FILE_NAME, blank=True)
    upload = models.CharField(max_length=100, blank=True)
    """Its path under the folder of uploads. It is empty for a shipped bot, which is named by its team."""
    size = models.PositiveIntegerField(default=0)

    state = models.CharField(max_length=20, choices=CheckState, default=CheckState.WAITING, db_index=True)
    decided = models.DateTimeField(null=True, blank=True)
    problem = models.TextField(blank=True)
    """Why it was rejected, with any traceback."""
    report = models.JSONField(null=True, blank=True)
    """What `foray check --json` would print."""
    plays_as = models.CharField(max_length=20, choices=PlaysAs, blank=True)
    compile_errors = models.TextField(blank=True)
    """Why a Python bot plays plain."""
    module = models.CharField(max_length=100, blank=True)
    """The path of the module that was compiled from it, under the folder of uploads."""
    is_playing = models.BooleanField(default=False)
    """Whether it is its team's latest accepted version."""

    objects: ClassVar[SubmissionManager] = SubmissionManager()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["team", "number"], name="one_version_of_each_number"),
            models.UniqueConstraint(fields=["team"], condition=models.Q(is_playing=True), name="one_version_plays"),
        )

    @property
    def path(self) -> Path:
        return contest().uploads / self.upload

    @property
    def spec(self) -> BotSpec:
        """The bot as it was handed in."""
        return BotSpec(self.path if self.upload else self.team.name)

    @property
    def is_decided(self) -> bool:
        return self.state not in UNDECIDED

    @property
    def is_compiling(self) -> bool:
        """Whether it is among the manager's `to_build`."""
        is_unbuilt = self.is_playing and self.plays_as == PlaysAs.PLAIN and not self.compile_errors
        return is_unbuilt and not self.team.is_withdrawn

    def restore(self, person: Person | None, received: datetime | None = None) -> "Submission":
        """Submit this version's file again, as the team's next version."""
        return Submission.objects.submit(self.team, person, self.file_name, self.path.read_bytes(), received)

    @transaction.atomic
    def accept(self, plays_as: PlaysAs, **found: Any) -> None:
        """End the check, and set the fields in `found`. It plays from now on, unless a later version already does."""
        self.team.lock()
        playing = Submission.objects.filter(team=self.team, is_playing=True)
        if self._decide(CheckState.ACCEPTED, plays_as=plays_as, **found) and not playing.filter(number__gt=self.number):
            playing.update(is_playing=False)
            self.is_playing = True
            self.save(update_fields=["is_playing"])

    def reject(self, problem: str, **found: Any) -> None:
        """End the check, and set the fields in `found`. The team's last good version plays on."""
        self._decide(CheckState.REJECTED, problem=problem, **found)

    def _decide(self, state: CheckState, **found: Any) -> bool:
        """False if it had been decided already, in which case nothing changes."""
        changed = Submission.objects.undecided().filter(pk=self.pk).update(state=state, decided=timezone.now(), **found)
        self.refresh_from_db()
        return bool(changed)


class Draft(models.Model):
    """What a person has typed in a team's editor."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    source = models.BinaryField()

    objects: ClassVar[models.Manager["Draft"]] = models.Manager()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["team", "person"], name="one_draft_of_each_person"),)
