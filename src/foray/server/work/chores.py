"""Doing the slow things that an organiser asks for."""

from collections.abc import Iterator
from functools import partial

from django.utils import timezone

from foray.errors import ForayError, MachineError
from foray.server.final.copies import find_all
from foray.server.final.export import export_site, site_folder
from foray.server.final.models import Chore, ChoreKind
from foray.server.ladder.codes import Codes
from foray.server.ladder.models import JobState
from foray.server.work.lanes import DueJob
from foray.server.work.troubles import storable


def due_chores(codes: Codes) -> Iterator[DueJob]:
    for chore in Chore.objects.filter(state=JobState.WAITING).defer("result").order_by("asked"):
        yield DueJob(f"The {chore.get_kind_display()}", 0, partial(_do, chore, codes))


def _do(chore: Chore, codes: Codes) -> None:
    # One that is asked for again meanwhile stays waiting.
    same = Chore.objects.filter(pk=chore.pk, asked=chore.asked)
    result = b""
    try:
        if chore.kind == ChoreKind.COPIES:
            result = find_all(codes)
        else:
            export_site(site_folder())
    except MachineError:
        raise
    except ForayError as error:
        same.update(state=JobState.FAILED, problem=storable(str(error)), finished=timezone.now())
    else:
        same.update(state=JobState.DONE, result=result, finished=timezone.now())
