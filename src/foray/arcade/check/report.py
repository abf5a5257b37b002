"""Runs all the checks on a blob."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from foray.arcade.blob import CONSENSUS, Blob
from foray.arcade.check import bad_input, lifetime, surface
from foray.arcade.check.bad_input import spread
from foray.arcade.check.exploring import Explorer
from foray.arcade.check.findings import Finding, Findings, Severity
from foray.arcade.check.session import Node, Session
from foray.arcade.instance import CallFailed, Meter
from foray.arcade.judge import Judge
from foray.arcade.referee import SeatRange, channel_cfg
from foray.arcade.script import Step

REPORT_VERSION = 1
SAMPLES = 8
"""How many of each seat count's positions are damaged and misused."""
FUEL_SHARES = (("fuel-margin", 0.9), ("fuel-headroom", 0.5))


@dataclass(frozen=True, slots=True)
class Coverage:
    """How far the games of one seat count were explored."""

    seats: int
    steps_accepted: int
    positions: int
    finished: int
    reached_by_moves: int


@dataclass(frozen=True, slots=True)
class Report:
    version: int
    sound: bool
    sha256: str
    size: int
    passes_gate: bool
    exports: surface.Tiers
    coverage: list[Coverage]
    fuel_cap: int
    peak_fuel: dict[str, int]
    findings: list[Finding]


def check_blob(
    blob: Blob,
    seats: SeatRange | None = None,
    *,
    cfg: bytes | None = None,
    script: Sequence[Step] = (),
    strict: bool = False,
    helpers: Collection[str] = (),
    sidecar: str | None = None,
) -> Report:
    """Check a blob that is to be registered for those seat counts. The same blob always gets the same report."""
    findings = Findings(strict)
    passes_gate = surface.check_gate(blob, findings)
    tiers = surface.check_exports(blob, helpers, findings)
    surface.check_sections(blob, findings)
    if sidecar is not None:
        surface.check_sidecar(blob, sidecar, findings)
    session, coverage = Session(blob, findings), []
    if passes_gate and not CONSENSUS.keys() & blob.misfits.keys() and _can_allocate(session):
        coverage = _check_play(session, seats or SeatRange(), cfg, list(script))
        _check_fuel(session.chain.meter, blob.limits.fuel, findings)
    ordered = sorted(findings.by_code.values(), key=lambda finding: finding.severity is not Severity.ERROR)
    return Report(
        version=REPORT_VERSION,
        sound=all(finding.severity is not Severity.ERROR for finding in ordered),
        sha256=hashlib.sha256(blob.wasm).hexdigest(),
        size=len(blob.wasm),
        passes_gate=passes_gate,
        exports=tiers,
        coverage=coverage,
        fuel_cap=blob.limits.fuel,
        peak_fuel=session.chain.meter.peaks,
        findings=ordered,
    )


def _can_allocate(session: Session) -> bool:
    try:
        session.chain.instance().allocate(session.blob.limits.output_bytes)
    except CallFailed as failure:
        session.findings.add("alloc", str(failure))
        return False
    return True


def _check_play(session: Session, seats: SeatRange, cfg: bytes | None, script: list[Step]) -> list[Coverage]:
    cfg = _default_cfg(session, seats.least) if cfg is None else cfg
    coverage: list[Coverage] = []
    last_game: list[Node] = []
    for count in range(1, seats.most + 1):
        if (start := session.open(count, cfg)) is None:
            continue
        if count < seats.least:
            bad_input.check_decoder(session, start)
            continue
        explorer = Explorer(session, start, script)
        accepted = explorer.follow_script()
        explorer.play_at_random()
        last_game = nodes = [node for node in session.nodes.values() if node.position.seats == count]
        _check_refusals(session, nodes)
        finished, moved = sum(node.position.is_finished for node in nodes), sum(node.step is not None for node in nodes)
        coverage.append(Coverage(count, accepted, len(nodes), finished, moved))
    if coverage and (most := max(each.steps_accepted for each in coverage)) < len(script):
        session.findings.add("moves-unused", f"no seat count accepts more than {most} of the {len(script)} given steps")
    if last_game and not lifetime.check_leaks(session, last_game[0], _one_of_each_kind(last_game), cfg):
        # An instance that has run out of room disagrees with the chain for that reason alone.
        session.findings.by_code.pop("modes-differ", None)
    return coverage


def _default_cfg(session: Session, seats: int) -> bytes:
    """No cfg, unless the game starts only from a seed."""
    judge, seeded = Judge(session.blob), channel_cfg(1)
    if judge.initial_state(seats).value is None and judge.initial_state(seats, seeded).value is not None:
        session.findings.add("empty-cfg", f"an empty cfg is rejected, so the checks use {seeded.hex()}")
        return seeded
    return b""


def _check_refusals(session: Session, nodes: list[Node]) -> None:
    move = next((node.step for node in nodes if node.step is not None and node.parent is nodes[0]), b"\0")
    samples = list(dict.fromkeys(spread(nodes, SAMPLES) + _one_of_each_kind(nodes)))
    for node in samples:
        bad_input.check_decoder(session, node)
        bad_input.check_out_of_turn(session, node, move)
    for first, second in pairwise(samples):
        lifetime.check_two_handles(session, first, second)
    bad_input.check_forgeries(session, nodes[0])
    bad_input.check_handles(session, nodes[0], move)


def _one_of_each_kind(nodes: list[Node]) -> list[Node]:
    """A position after a move and after a timeout, finished and not."""
    return list({(node.step is None, node.position.is_finished): node for node in reversed(nodes[1:])}.values())


def _check_fuel(meter: Meter, cap: int, findings: Findings) -> None:
    name = max(meter.peaks, key=meter.peaks.__getitem__)
    burned = meter.peaks[name]
    code = next((code for code, share in FUEL_SHARES if burned > share * cap), None)
    if code and "out-of-fuel" not in findings.by_code:
        findings.add(code, f"`{name}` burns {burned:,} fuel, {burned / cap:.0%} of the cap")
