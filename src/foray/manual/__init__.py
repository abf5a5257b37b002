"""What a new author is handed: the one-page manual and the starter project, for each language."""
