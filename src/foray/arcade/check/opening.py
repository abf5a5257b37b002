"""Which cfgs a blob is started from.

With no registered suffix the host passes an empty cfg. With one, it passes a channel's seed and then the suffix.
"""

from dataclasses import dataclass
from random import Random

from foray.arcade.check.examiner import Examiner
from foray.arcade.check.findings import code_of
from foray.arcade.kit.constants import MAX_SEATS, MAX_SUFFIX_BYTES, MIN_SEATS, SEED_BYTES
from foray.arcade.referee import channel_cfg, host_cfg, host_passes
from foray.arcade.run import cfg_text

EDGE_SEEDS = (1, 0, 2, 0xFF, 0x100, 0xFFFF, 0x10000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF)
RANDOM_SEEDS = 300
LIKELY_SUFFIXES = [b"\x01", b"\x00", b"\x02", *(b"\x01".ljust(size, b"\0") for size in (2, 3, 4, 8))]


@dataclass(frozen=True, slots=True)
class Cfgs:
    suffix: bytes
    hosts: list[bytes]
    """Some of those that the host can pass. The blob starts from the first."""
    for_scripts: bytes

    def is_hosts(self, cfg: bytes) -> bool:
        return cfg in self.hosts or host_passes(cfg, self.suffix)


def choose_cfgs(examiner: Examiner, cfg: bytes | None, suffix: bytes | None, effort: float) -> Cfgs | None:
    """The cfgs to check with. If the host's do not start the game, that is noted, and one that does is looked for."""
    if suffix is None:
        suffix = cfg[SEED_BYTES:] if cfg is not None and len(cfg) <= SEED_BYTES + MAX_SUFFIX_BYTES else b""
    first = cfg if cfg is not None and host_passes(cfg, suffix) else host_cfg(suffix)

    def starts(each: bytes) -> bool:
        """A call that fails counts too, since it is a finding of its own and says nothing about the cfg."""
        answers = (examiner.chain.initial_state(count, each) for count in range(MIN_SEATS, MAX_SEATS + 1))
        return any(answer.value is not None or code_of(answer.failure) for answer in answers)

    if starts(first):
        random = Random(0)
        seeds = [*EDGE_SEEDS, *(random.getrandbits(8 * SEED_BYTES) for _ in range(int(effort * RANDOM_SEEDS)))]
        hosts = dict.fromkeys([first, *(host_cfg(suffix, seed) for seed in seeds)])
        return Cfgs(suffix, list(hosts), first if cfg is None else cfg)

    rejected, bare = f"{cfg_text(first)} is rejected at every seat count", channel_cfg(1)
    other = next(filter(starts, [b"", *map(host_cfg, LIKELY_SUFFIXES), *filter(None, [cfg]), bare]), None)
    if other is None:
        examiner.findings.add("cfg", f"{rejected}, and so is every other cfg that was tried")
        return None
    if len(other) == SEED_BYTES:
        examiner.findings.add("bare-seed", f"{rejected}. It starts only from a seed alone, such as {other.hex()}")
    else:
        examiner.findings.add("cfg" if suffix else "empty-cfg", f"{rejected}, though it starts from {cfg_text(other)}")
    return Cfgs(suffix, [other], other)
