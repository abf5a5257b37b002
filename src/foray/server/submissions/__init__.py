"""The bots that teams hand in, each kept as a version."""
