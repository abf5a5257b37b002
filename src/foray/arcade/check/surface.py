"""The checks that need no game to be played: the gate, the exports, the sections and the sidecar."""

from collections.abc import Collection
from dataclasses import dataclass

from foray.arcade.blob import CONSENSUS, FUNCTIONS, KNOWN_HELPERS, LEGAL_MOVES, OPTIONAL, Blob
from foray.arcade.check.findings import Findings
from foray.arcade.judge import Explainer
from foray.arcade.registration import gate
from foray.sandbox.rewriting.binary import raw_sections

DEBUG_SECTIONS = (b".debug", b"sourceMappingURL", b"external_debug_info")


@dataclass(frozen=True, slots=True)
class Tiers:
    """A blob's exports by tier, and those in none."""

    consensus: list[str]
    optional: list[str]
    helpers: list[str]
    extra: list[str]


def check_gate(blob: Blob, findings: Findings, explainer: Explainer | None) -> bool:
    reasons = gate(blob)
    if reasons and not blob.problems and explainer and (exception := explainer(lambda judge: judge.parse(1, b""))):
        reasons = [*reasons, f"it raises {exception}"]
    if reasons:
        is_alloc = not blob.problems and reasons[0].startswith("`arcade_alloc") and "arcade_alloc" not in blob.misfits
        findings.add("alloc-zero" if is_alloc else "gate", "; ".join(reasons))
    return not reasons


def check_exports(blob: Blob, helpers: Collection[str], findings: Findings) -> Tiers:
    others = [name for name in blob.exports if name not in FUNCTIONS and name != "memory"]
    helpers = {*helpers, *KNOWN_HELPERS}
    tiers = Tiers(
        consensus=[name for name in blob.exports if name in CONSENSUS or name == "memory"],
        optional=[name for name in blob.exports if name in OPTIONAL],
        helpers=[name for name in others if name in helpers],
        extra=[name for name in others if name not in helpers],
    )
    if tiers.extra:
        findings.add("extra-export", f"it also exports {', '.join(tiers.extra):.500}")
    misfits = [blob.misfits.get(name) for name in (*FUNCTIONS, LEGAL_MOVES) if name in blob.exports]
    if wrong := [why for why in misfits if why and why not in blob.problems]:
        findings.add("signature", "; ".join(wrong))
    return tiers


def check_sections(blob: Blob, findings: Findings) -> None:
    if blob.code is not None:
        names = [
            section.name.decode() for section in raw_sections(blob.wasm) if section.name.startswith(DEBUG_SECTIONS)
        ]
        if names:
            findings.add("debug-section", f"it holds {', '.join(names):.500}")


def check_sidecar(blob: Blob, sidecar: str, findings: Findings) -> None:
    """The sidecar holds the hash alone, or a line of `sha256sum`."""
    digest = blob.sha256
    if digest not in sidecar.lower().split():
        findings.add("sidecar", f"the .sha256 file says {sidecar.strip()!r:.100}, and the blob's hash is {digest}")
