"""The ladder: who plays whom, the stored matches, the ratings, and practice."""
