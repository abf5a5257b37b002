"""What the checker can find, with what each would do in production and how to mend it."""

from dataclasses import dataclass, field
from enum import StrEnum
from importlib.resources import files
from tomllib import loads

from foray.arcade.instance import CallFailed, Cause


class Severity(StrEnum):
    ERROR = "error"
    STRICT = "strict"
    """An error under --strict, and otherwise a warning."""
    WARNING = "warning"


CATALOGUE = loads((files(__package__) / "findings.toml").read_text("utf-8"))

_CODE_OF_CAUSE = {
    Cause.GATE: "gate",
    Cause.TRAP: "trap",
    Cause.FUEL: "out-of-fuel",
    Cause.MEMORY: "alloc",
    Cause.ANSWER: "bad-answer",
    Cause.WEIGHTS: "weights",
}


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    severity: Severity
    detail: str
    production: str
    mend: str
    seats: int | None = None
    steps: list[str] | None = None
    """The lines of a moves file that lead there."""
    cfg: str | None = None
    """In hex, the cfg that those steps start from."""


@dataclass
class Findings:
    """The first finding of each kind, since one mistake shows in many states."""

    strict: bool = False
    by_code: dict[str, Finding] = field(default_factory=dict)

    @property
    def has_error(self) -> bool:
        return any(finding.severity is Severity.ERROR for finding in self.by_code.values())

    def add(
        self, code: str, detail: str, seats: int | None = None, steps: list[str] | None = None, cfg: bytes | None = None
    ) -> None:
        entry = CATALOGUE[code]
        severity = Severity(entry["severity"])
        if severity is Severity.STRICT:
            severity = Severity.ERROR if self.strict else Severity.WARNING
        place = seats, steps, None if cfg is None else cfg.hex()
        self.by_code.setdefault(code, Finding(code, severity, detail, entry["production"], entry["mend"], *place))


def is_doubt(finding: Finding) -> bool:
    """Whether it may be a fault of the blob, or may only be out of the checker's reach."""
    return bool(CATALOGUE[finding.code].get("is_doubt"))


def is_in_doubt(findings: list[Finding]) -> bool:
    """Whether doubts are all that keeps a blob from being called sound."""
    return all(is_doubt(finding) for finding in findings if finding.severity is Severity.ERROR)


def code_of(failure: CallFailed | None) -> str | None:
    """The finding that a failed call amounts to. There is none for a wrong signature, which was reported earlier."""
    return None if failure is None else _CODE_OF_CAUSE.get(failure.cause)
