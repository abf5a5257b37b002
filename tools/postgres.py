"""Run a command with a PostgreSQL server of its own: `python -m tools.postgres COMMAND...`.

The server is Debian's. It listens only on a socket in a temporary folder, and FORAY_TEST_DATABASE has its URL.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin/initdb")).parent
# PostgreSQL refuses to run as root.
USER = "postgres" if os.getuid() == 0 else None

with tempfile.TemporaryDirectory(prefix="foray-postgres-") as folder:

    def run(program: str, *arguments: str) -> None:
        subprocess.run([PROGRAMS / program, *arguments], user=USER, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    if USER:
        shutil.chown(folder, USER)
    run("initdb", "--username=foray", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync", "data")
    options = f"-c listen_addresses= -c unix_socket_directories={folder} -c fsync=off"
    run("pg_ctl", "start", "--pgdata=data", "--log=log", f"--options={options}")
    try:
        url = f"postgresql://foray@{quote(folder, safe='')}/postgres"
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"FORAY_TEST_DATABASE": url}))
    finally:
        run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate")
