"""The five ways in which classic play differs from the default, symmetric rules.

Classic play follows the original engine bit for bit, and so favours Red in places. Nothing else in a tick asks which
of the two is being played.
"""

from foray.game.basics import Team
from foray.game.rules import Rules


def breaks_ties_mirrored(rules: Rules, half: Team) -> bool:
    """Whether east and west change places when this half scatters seeds, drifts them or hands out lanes."""
    return rules.symmetric and half is Team.BLUE


def judges_only_first_swap(rules: Rules) -> bool:
    """Whether an ant that trades tiles with several others is judged against only the first of them."""
    return not rules.symmetric


def scatters_into_pockets(rules: Rules) -> bool:
    """Whether a dropped seed may land on floor that no ant can walk to."""
    return not rules.symmetric


def any_large_seed_blocks(rules: Rules) -> bool:
    """Whether a drifting seed waits for every large seed in its way, even one that will never move again."""
    return not rules.symmetric


def red_wins_double_sweep(rules: Rules) -> bool:
    """Whether Red wins, whatever the score, when both teams sweep on the same tick."""
    return not rules.symmetric
