"""The contest that this process serves. Django holds one site in a process, and so there is one contest."""

from django.conf import settings

from foray.server.folder import ContestFolder


def contest() -> ContestFolder:
    folder: ContestFolder = getattr(settings, "CONTEST_FOLDER")  # noqa: B009
    return folder
