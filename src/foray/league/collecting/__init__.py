"""Turning what a class handed in, as Canvas, Moodle or git gives it, into a folder for each entry and a roster."""
