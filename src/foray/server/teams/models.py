import hashlib
import secrets
from datetime import timedelta
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import IntegrityError, models, transaction
from django.utils import timezone

from foray.artifacts.bots import SHIPPED_BOTS
from foray.server.refusals import RefusedError
from foray.server.teams.names import MAX_TEAM_NAME, MAX_USERNAME, name_key, tidy_name

LINK_LIFE = timedelta(days=14)
MAX_TOKENS = 20
MAX_LABEL = 60
TOKEN_PREFIX = "foray_"


def digest_of(secret: str) -> str:
    """What is stored of a link or a token. They are long and random, so a quick hash is safe."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def new_team_code() -> str:
    return secrets.token_hex(8)


class TeamKind(models.TextChoices):
    PARTICIPANT = "participant"
    STAFF = "staff"
    """A bot of the organiser's. No deadline or limit binds it."""
    SHIPPED = "shipped"
    """A shipped bot, under its own name."""


class TeamManager(models.Manager["Team"]):
    def add(self, name: str, kind: TeamKind = TeamKind.PARTICIPANT) -> "Team":
        team = Team(kind=kind)
        team.rename(name)
        return team

    def named(self, name: str) -> "Team | None":
        return self.filter(key=name_key(name)).first()


class Team(models.Model):
    """One or more people who enter one bot. Its name and its kind are public."""

    name = models.CharField(max_length=MAX_TEAM_NAME)
    key = models.TextField(unique=True)
    kind = models.CharField(max_length=20, choices=TeamKind, default=TeamKind.PARTICIPANT)
    code = models.CharField(max_length=32, unique=True, default=new_team_code)
    """What its members give to somebody who is to join them."""
    roster_key = models.TextField(blank=True, db_index=True)
    """What a roster called it. A later roster finds it by this, since a team can take any name."""
    is_withdrawn = models.BooleanField(default=False)
    """A withdrawn team keeps its versions and its matches, but it neither plays nor has a rank."""
    created = models.DateTimeField(default=timezone.now)

    objects: ClassVar[TeamManager] = TeamManager()

    def __str__(self) -> str:
        return self.name

    def rename(self, given: str) -> None:
        name = tidy_name(given, "A team's name", MAX_TEAM_NAME)
        if self.kind != TeamKind.SHIPPED and name_key(name) in SHIPPED_BOTS:
            raise RefusedError(f"{name} is the name of a shipped bot. Choose another.")
        before = self.name, self.key
        self.name, self.key = name, name_key(name)
        try:
            with transaction.atomic():
                self.save(update_fields=None if self.pk is None else ["name", "key"])
        except IntegrityError:
            self.name, self.key = before
            raise RefusedError(f"Another team is named {name}.") from None

    def renew_code(self) -> None:
        self.code = new_team_code()
        self.save(update_fields=["code"])

    def withdraw(self, is_withdrawn: bool = True) -> None:
        self.is_withdrawn = is_withdrawn
        self.save(update_fields=["is_withdrawn"])

    def lock(self) -> None:
        """Make other changes to this team wait until the transaction ends, and read it again."""
        self.refresh_from_db(from_queryset=Team.objects.select_for_update(no_key=True))


class PersonManager(BaseUserManager["Person"]):
    def add(self, username: str, team: Team | None, *, name: str = "", is_organiser: bool = False) -> "Person":
        """A new person, who has no password yet."""
        username = tidy_name(username, "A sign-in name", MAX_USERNAME)
        person = Person(username=username, key=name_key(username), name=name, team=team, is_organiser=is_organiser)
        person.set_unusable_password()
        try:
            with transaction.atomic():
                person.save()
        except IntegrityError:
            raise RefusedError(f"Somebody already signs in as {username}.") from None
        return person

    def absent(self) -> models.QuerySet["Person"]:
        """The participants who have not chosen a password yet."""
        return self.filter(is_organiser=False, password__startswith=UNUSABLE_PASSWORD_PREFIX)

    def named(self, username: str) -> "Person | None":
        return self.filter(key=name_key(username)).first()

    def get_by_natural_key(self, username: str | None) -> "Person":
        return self.get(key=name_key(username or ""))


class Person(AbstractBaseUser):
    """A participant or an organiser. Only their own team and the organisers may learn anything of them."""

    username = models.CharField(max_length=MAX_USERNAME, unique=True)
    key = models.TextField(unique=True)
    name = models.TextField(blank=True)
    """The real name."""
    roster_row = models.JSONField(default=list, blank=True)
    """Their row of the roster, as a list of [column, cell], which keeps the order of the columns."""
    team = models.ForeignKey(Team, models.PROTECT, null=True, blank=True, related_name="members")
    is_organiser = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    objects: ClassVar[PersonManager] = PersonManager()

    USERNAME_FIELD = "username"


class LinkManager(models.Manager["Link"]):
    def issue(self, person: Person) -> str:
        """The secret of a new link."""
        secret = secrets.token_urlsafe(24)
        self.create(person=person, digest=digest_of(secret), expires=timezone.now() + LINK_LIFE)
        return secret

    def find(self, secret: str) -> "Link | None":
        return self.select_related("person__team").filter(digest=digest_of(secret)).first()


class Link(models.Model):
    """A one-time link, with which a person chooses a password. It is both an invitation and a reset."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="links")
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()
    used = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[LinkManager] = LinkManager()

    @property
    def is_live(self) -> bool:
        return self.used is None and timezone.now() < self.expires

    def spend(self) -> bool:
        """Use up this link, and with it the person's other links. False if it was not live."""
        now = timezone.now()
        if not Link.objects.filter(pk=self.pk, used=None, expires__gt=now).update(used=now):
            return False
        Link.objects.filter(person=self.person_id, used=None).update(used=now)
        return True


class TokenManager(models.Manager["Token"]):
    @transaction.atomic
    def issue(self, team: Team, person: Person, label: str) -> str:
        """The secret of a new token, which can never be shown again."""
        team.lock()
        if self.filter(team=team).count() >= MAX_TOKENS:
            raise RefusedError(f"A team may have {MAX_TOKENS} tokens. Revoke one first.")
        secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
        self.create(team=team, person=person, label=tidy_name(label, "A label", MAX_LABEL), digest=digest_of(secret))
        return secret

    def find(self, secret: str) -> "Token | None":
        return self.select_related("team", "person").filter(digest=digest_of(secret)).first()


class Token(models.Model):
    """What a program shows to act for a team. To revoke one is to delete it."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="tokens")
    person = models.ForeignKey(Person, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=MAX_LABEL)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)

    objects: ClassVar[TokenManager] = TokenManager()
