"""`python -m foray` is the `foray` command."""

from foray.cli import main

main()
