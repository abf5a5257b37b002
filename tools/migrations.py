"""Write the migrations that the server's models lack: `python -m tools.migrations`.

With the names of apps, their unreleased migrations are written anew, as one.
mypy reads this module as Django's settings.
"""

import subprocess
import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

import foray.server
from foray.server.startup import APPS, MODEL_SETTINGS

globals().update(MODEL_SETTINGS)

if __name__ == "__main__":
    server = Path(foray.server.__file__).parent
    for app in sys.argv[1:]:
        for path in (server / app / "migrations").glob("0*.py"):
            path.unlink()
    settings.configure(**MODEL_SETTINGS)
    django.setup()
    call_command("makemigrations", *APPS, include_header=False)
    folders = [server / app / "migrations" for app in APPS]
    for step in (["check", "--fix"], ["format"]):
        subprocess.run([sys.executable, "-m", "ruff", *step, "--quiet", *folders], check=True)
