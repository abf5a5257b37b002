"""Running `foray play`, and talking to it as its page does."""

import json
import re
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection


class Playing:
    def __init__(self, process):
        self.process = process
        line = process.stdout.readline()
        self.url, self.host, self.root = re.search(r"(http://(127\.0\.0\.1:\d+)(/\S+/))", line).groups()

    def request(self, method, path, body=None, **headers):
        with closing(HTTPConnection(self.host)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()

    def send(self, kind, **fields):
        body = json.dumps({"type": kind, **fields})
        status, answer = self.request("POST", f"{self.root}command", body, Origin=f"http://{self.host}")
        assert status == 200
        return json.loads(answer)

    def stop(self, number=signal.SIGINT):
        """End the command, and give what it printed."""
        self.process.send_signal(number)
        printed = self.process.stdout.read()
        assert self.process.wait() == 0
        return printed


@contextmanager
def playing(folder, options="", env=None):
    command = [sys.executable, "-m", "foray", "play", *options.split(), *([] if env else ["--no-open"])]
    with subprocess.Popen(
        command,
        cwd=folder,
        env=env,
        stdout=subprocess.PIPE,
        text=True,
        # Under nohup the command would inherit a SIGHUP that is ignored, and rightly leave it so.
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        try:
            yield Playing(process)
        finally:
            process.kill()
