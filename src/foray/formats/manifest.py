"""A test case's manifest, which sets the limits and the clock. Its other tables and keys are ignored."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from foray.errors import ForayError
from foray.files import blaming
from foray.formats.compiled.limits import Limits
from foray.formats.toml import convert, read_toml
from foray.game.rules import Simulation


@dataclass(frozen=True)
class _Contract:
    entry: str = Limits().entry


@dataclass(frozen=True)
class _Manifest:
    contract: _Contract = field(default_factory=_Contract)
    sandbox: Limits = field(default_factory=Limits)
    simulation: Simulation = field(default_factory=Simulation)


def load_manifest(path: Path) -> tuple[Limits, Simulation]:
    with blaming(path):
        table = read_toml(path)
        if table.keys().isdisjoint(_Manifest.__annotations__):
            raise ForayError("not a manifest: it has no [contract], [sandbox] or [simulation]")
        manifest = convert(table, _Manifest)
        if problem := manifest.sandbox.problem() or manifest.simulation.problem():
            raise ForayError(problem)
    return replace(manifest.sandbox, entry=manifest.contract.entry), manifest.simulation
