"""Calling a function in a child process, which can be limited, stopped or lost at no cost to this one."""
