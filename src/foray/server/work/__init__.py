"""The process that does a contest's work: checks, builds, practice, matches and ratings."""
