"""People at their browsers, as Django's test client."""

import gzip
import re
from base64 import b64decode
from html import unescape

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from foray.server.teams.models import Person, Token

PASSWORD = "six legs good"


def visitor(**more):
    return Client(SERVER_NAME="localhost", **more)


def signed_in(person):
    client = visitor()
    client.force_login(person)
    return client


def member_of(team):
    return signed_in(team.members.first())


def organiser():
    return signed_in(Person.objects.named("boss") or Person.objects.add("boss", None, is_organiser=True))


def program_of(team):
    return visitor(headers={"Authorization": f"Bearer {Token.objects.issue(team, team.members.first(), 'test')}"})


def with_password(person):
    person.set_password(PASSWORD)
    person.save()
    return person


def file(name, data):
    return SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data)


def text_of(response):
    return unpacked(response.getvalue().decode(errors="replace"))


def unpacked(text):
    """All that a page tells, with any match that is packed into it."""
    packed = re.findall(r'"match":"([\w+/=]+)"', text)
    return unescape(text) + "".join(gzip.decompress(b64decode(each)).decode() for each in packed)
