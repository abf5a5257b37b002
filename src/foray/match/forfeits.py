"""Working out why a bot forfeited."""

import msgspec

from foray.formats.compiled.failure import Failure, Reason
from foray.game.action import ActionMessage
from foray.sandbox.traps import MAX_DETAIL_LENGTH, WASMTIME_TRAP, explain_trap


def explain(failure: Failure, invalid_action: bytes, printed: bytes) -> tuple[Failure, bytes]:
    """Give a failure its final reason and detail. Every forfeit of every kind of side is judged here.

    `printed` is the log of the tick that failed. A compiled bot ends it with its own error, which becomes the detail.
    The rest of the log is returned with the failure.
    """
    if failure.reason is Reason.INVALID_ACTION and not failure.detail:
        return Failure(failure.reason, _fault_in_action(invalid_action)[:MAX_DETAIL_LENGTH]), printed
    if failure.reason is not Reason.TRAP or not failure.detail.startswith(WASMTIME_TRAP):
        return failure, printed
    return explain_trap(failure.detail, printed)


def _fault_in_action(text: bytes) -> str:
    try:
        message = msgspec.json.decode(text.decode(), type=ActionMessage)
    except UnicodeDecodeError:
        return "the action is not UTF-8"
    except (ValueError, RecursionError) as error:
        return str(error)
    if message.action() is None:
        return f"the moves are for ants {[move.agent for move in message.moves]}, and must name 0, 1 and 2 once each"
    return "the action nests too deeply"
