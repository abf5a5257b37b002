"""The system that a module sees through its imports: a log, a clock and random numbers, and nothing of the machine."""
