"""Finding out which controller is better: validation, comparisons and tournaments."""
