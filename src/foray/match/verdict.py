"""Working out why a bot forfeited."""

import msgspec

from foray.formats.compiled.failure import Failure, Reason
from foray.formats.compiled.limits import Limits
from foray.game.action import ActionMessage
from foray.sandbox.engine import root_cause

OUT_OF_FUEL = "wasm trap: all fuel consumed by WebAssembly"
MAX_DETAIL_LENGTH = 500


def explain(failure: Failure, evidence: bytes, own_error: str, limits: Limits) -> Failure:
    """Fill in a failure that the loop left without a detail. `own_error` is the bot's account, if any."""
    if failure.detail:
        return failure
    if failure.reason is Reason.INVALID_ACTION:
        return Failure(failure.reason, _fault_in_action(evidence)[:MAX_DETAIL_LENGTH])
    cause = root_cause(evidence.decode(errors="replace"))
    if cause == OUT_OF_FUEL:
        return Failure(Reason.FUEL, f"it used up the {limits.fuel_per_tick:,} fuel of one tick")
    reason = Reason.MEMORY if own_error.startswith("MemoryError") else Reason.TRAP
    return Failure(reason, (own_error or cause)[:MAX_DETAIL_LENGTH])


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
