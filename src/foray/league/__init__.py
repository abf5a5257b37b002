"""Finding out which bot is better: validation, comparisons and tournaments."""
