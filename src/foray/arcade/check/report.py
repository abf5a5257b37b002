"""Runs all the checks on a blob."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from foray.arcade.blob import CONSENSUS, LEGAL_MOVES, Blob
from foray.arcade.check import bad_input, lifetime, surface
from foray.arcade.check.bad_input import spread
from foray.arcade.check.examiner import Examiner, Visit
from foray.arcade.check.exploring import Explorer
from foray.arcade.check.findings import Finding, Findings, Severity, is_doubt
from foray.arcade.check.lines import unreached_lines
from foray.arcade.check.moves import MoveFinder
from foray.arcade.check.opening import Cfgs, choose_cfgs
from foray.arcade.instance import Meter
from foray.arcade.marking import Line
from foray.arcade.referee import SeatRange
from foray.arcade.script import Script
from foray.arcade.twin import Twin, find_twin
from foray.errors import ForayError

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
    finished_by_play: int
    """The finished positions that moves alone led to, from a cfg that the host can pass."""
    is_tested: bool


@dataclass(frozen=True, slots=True)
class Report:
    version: int
    sound: bool
    """Nothing is wrong, and each seat count was tested."""
    passes: bool
    """No finding is an error."""
    sha256: str
    size: int
    passes_gate: bool
    exports: surface.Tiers
    coverage: list[Coverage]
    fuel_cap: int
    peak_fuel: dict[str, int]
    findings: list[Finding]
    cfg_suffix: str
    """In hex, the suffix that the blob was checked for."""
    unreached: list[Line] | None
    """The lines of a typed-Python game that never ran. For any other blob it is None."""


def check_blob(
    blob: Blob,
    seats: SeatRange | None = None,
    *,
    cfg: bytes | None = None,
    cfg_suffix: bytes | None = None,
    scripts: Sequence[Script] = (),
    strict: bool = False,
    helpers: Collection[str] = (),
    sidecar: str | None = None,
    twin: Twin | None = None,
    offers: Blob | None = None,
    effort: float = 1,
) -> Report:
    """Check a blob that is to be registered for those seat counts. The same blob always gets the same report.

    `offers` is another build of the game, which exports `arcade_legal_moves`.
    """
    twin = twin or find_twin(blob)
    if offers is not None and (wrong := offers.problems or offers.misfits.get(LEGAL_MOVES)):
        raise ForayError(f"the blob that is to offer moves cannot: {wrong if isinstance(wrong, str) else wrong[0]}")
    explainer = twin.explain if twin else None
    findings = Findings(strict)
    passes_gate = surface.check_gate(blob, findings, explainer)
    tiers = surface.check_exports(blob, helpers, findings)
    surface.check_sections(blob, findings)
    if sidecar is not None:
        surface.check_sidecar(blob, sidecar, findings)
    examiner, coverage, unreached = Examiner(blob, findings, explainer), [], None
    suffix = cfg_suffix or b""
    if passes_gate and not CONSENSUS.keys() & blob.misfits.keys() and _can_allocate(examiner):
        seats = seats or SeatRange()
        if cfgs := choose_cfgs(examiner, cfg, cfg_suffix, effort):
            finder = MoveFinder(examiner, scripts, twin, offers)
            coverage, suffix = _check_play(examiner, finder, seats, cfgs, scripts, effort), cfgs.suffix
            unreached = unreached_lines(twin, examiner, finder.rejected) if twin else None
        _check_fuel(examiner.chain.meter, blob.limits.fuel, findings)
    ordered = sorted(findings.by_code.values(), key=lambda finding: finding.severity is not Severity.ERROR)
    return Report(
        version=REPORT_VERSION,
        sound=not findings.has_error and not any(map(is_doubt, ordered)),
        passes=not findings.has_error,
        sha256=blob.sha256,
        size=len(blob.wasm),
        passes_gate=passes_gate,
        exports=tiers,
        coverage=coverage,
        fuel_cap=blob.limits.fuel,
        peak_fuel=examiner.chain.meter.peaks,
        findings=ordered,
        cfg_suffix=suffix.hex(),
        unreached=unreached,
    )


def _can_allocate(examiner: Examiner) -> bool:
    if failure := examiner.chain.lending_failure((examiner.blob.limits.output_bytes, b"")):
        examiner.findings.add("alloc", str(failure))
    return failure is None


def _check_play(
    examiner: Examiner, finder: MoveFinder, seats: SeatRange, cfgs: Cfgs, scripts: Sequence[Script], effort: float
) -> list[Coverage]:
    coverage: list[Coverage] = []
    last_game: list[Visit] = []
    most_accepted = [0] * len(scripts)
    for count in range(1, seats.most + 1):
        if (start := examiner.open(count, cfgs.hosts[0], "seat-count")) is None:
            continue
        if count < seats.least:
            bad_input.check_decoder(examiner, start)
            continue
        others = [examiner.open(count, cfg, "cfg") for cfg in cfgs.hosts[1:]]
        explorer = Explorer(examiner, finder, [start, *filter(None, others)], effort)
        accepted = [_follow(examiner, explorer, script, cfgs) for script in scripts]
        most_accepted = list(map(max, most_accepted, accepted))
        explorer.search()
        last_game = visits = [visit for visit in examiner.visits.values() if visit.position.seats == count]
        _check_refusals(examiner, visits)
        finished, moved = (
            sum(visit.position.is_finished for visit in visits),
            sum(visit.step is not None for visit in visits),
        )
        by_play = len(explorer.finishes)
        coverage.append(
            Coverage(count, max(accepted, default=0), len(visits), finished, moved, by_play, explorer.is_tested)
        )
    _note_gaps(examiner.findings, coverage, scripts, most_accepted)
    if last_game and not lifetime.check_leaks(examiner, last_game[0], _one_of_each_kind(last_game), cfgs.hosts[0]):
        # An instance that has run out of room disagrees with the chain for that reason alone.
        examiner.findings.by_code.pop("modes-differ", None)
    return coverage


def _follow(examiner: Examiner, explorer: Explorer, script: Script, cfgs: Cfgs) -> int:
    """Play a script from its cfg. If the host never passes that cfg, also play it from one that the host does pass."""
    cfg, start = cfgs.for_scripts if script.cfg is None else script.cfg, explorer.starts[0]
    own = examiner.open(start.position.seats, cfg, "cfg")
    if own is not None and cfgs.is_hosts(cfg):
        explorer.add_start(own)
        return explorer.follow(own, script.steps)
    return max(explorer.follow(each, script.steps) for each in dict.fromkeys([own or start, start]))


def _note_gaps(findings: Findings, coverage: list[Coverage], scripts: Sequence[Script], accepted: list[int]) -> None:
    unused = [
        f"no seat count accepts more than {most:,} of the {len(script.steps):,} steps of {script.name}"
        for script, most in zip(scripts, accepted, strict=True)
        if most < len(script.steps)
    ]
    if coverage and unused:
        findings.add("moves-unused", "; ".join(unused))
    # An error is reason enough for a game not to end.
    if (untested := [each for each in coverage if not each.is_tested]) and not findings.has_error:
        counts = " or ".join(str(each.seats) for each in untested)
        beyond = ", except by guessed moves that never got past a commitment" * any(
            each.finished_by_play for each in untested
        )
        findings.add("untested", f"no game of {counts} seats was finished by play{beyond}")


def _check_refusals(examiner: Examiner, visits: list[Visit]) -> None:
    move = next((visit.step for visit in visits if visit.step is not None and visit.parent is visits[0]), b"\0")
    samples = list(dict.fromkeys(spread(visits, SAMPLES) + _one_of_each_kind(visits)))
    for visit in samples:
        bad_input.check_decoder(examiner, visit)
        bad_input.check_out_of_turn(examiner, visit, move)
    for first, second in pairwise(samples):
        lifetime.check_two_handles(examiner, first, second)
    bad_input.check_forgeries(examiner, visits[0])
    bad_input.check_handles(examiner, visits[0], move)


def _one_of_each_kind(visits: list[Visit]) -> list[Visit]:
    """A position after a move and after a timeout, finished and not."""
    return list({(visit.step is None, visit.position.is_finished): visit for visit in reversed(visits[1:])}.values())


def _check_fuel(meter: Meter, cap: int, findings: Findings) -> None:
    name = max(meter.peaks, key=meter.peaks.__getitem__)
    burned = meter.peaks[name]
    code = next((code for code, share in FUEL_SHARES if burned > share * cap), None)
    if code and "out-of-fuel" not in findings.by_code:
        findings.add(code, f"`{name}` burns {burned:,} fuel, {burned / cap:.0%} of the cap")
