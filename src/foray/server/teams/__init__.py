"""People, their teams, and the links and tokens by which they get in."""
