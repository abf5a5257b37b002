"""Reading the code of submissions, in limited children, and keeping what has been read lately."""

from collections.abc import Callable
from threading import Event, Lock

from foray.children.messages import Allowance
from foray.children.parent import CallFailedError, LimitedChild
from foray.errors import ForayError, MachineError
from foray.loading.bot_code import read_code
from foray.loading.bot_files import BotCode, read_files, read_source
from foray.loading.bot_spec import BotSpec
from foray.loading.reading import MAX_READ_BYTES, MAX_READ_SECONDS
from foray.pool.jobs import NamedBot
from foray.pool.recent import RecentBots
from foray.sandbox.side import LoadError
from foray.server.current import contest
from foray.server.submissions.models import PlaysAs, Submission

KEPT_BOTS = 2000


class Codes:
    """Any thread may use it. A file that is slow to read holds up only the thread that asked for it."""

    def __init__(self, stop: Event) -> None:
        self._stop = stop
        self._lock, self._building = Lock(), Lock()
        self._idle: list[LimitedChild] = []
        self._recent = RecentBots(KEPT_BOTS)

    def as_handed_in(self, submission: Submission) -> NamedBot:
        """A submission's own code. If that cannot be read as a bot, the LoadError stands in its place."""
        return self._upload(submission.upload)

    def accepted(self, submission: Submission, plays_as: str) -> NamedBot:
        """The code of a version that has passed its check. If it cannot be read now, that is the machine's fault."""
        if not submission.upload:
            return self.shipped(submission.team.name)
        bot = self._upload(submission.module if plays_as == PlaysAs.COMPILED else submission.upload)
        if isinstance(bot.code, LoadError):
            raise MachineError(f"the file of version {submission.number} of {submission.team} is damaged: {bot.code}")
        return bot

    def shipped(self, name: str) -> NamedBot:
        def build() -> BotCode:
            try:
                with self._building:
                    return read_code(BotSpec(name))
            except (ForayError, OSError) as error:
                raise MachineError(f"{name} could not be built: {error}") from None

        return self._kept(name, build)

    def of_text(self, source: bytes) -> NamedBot:
        """A bot of one Python file."""
        return self._kept(contest().name_for(source, ".py"), lambda: self._in_child(read_source, source))

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def _upload(self, name: str) -> NamedBot:
        def read() -> BotCode:
            path = contest().uploads / name
            if not contest().is_whole(name):
                raise MachineError(f"{path} is missing or damaged; put it back from a backup")
            return self._in_child(read_files, BotSpec(path))

        return self._kept(name, read)

    def _kept(self, key: str, read: Callable[[], BotCode]) -> NamedBot:
        with self._lock:
            code = self._recent.codes.get(key)
        try:
            code = read() if code is None else code
        except (LoadError, CallFailedError) as error:
            code = LoadError(str(error))
        with self._lock:
            self._recent.use({key: code})
        return NamedBot("bot" if "/" in key else key, key, code)

    def _in_child(self, read: Callable[..., BotCode], argument: object) -> BotCode:
        allowance = Allowance("reading it", MAX_READ_SECONDS, MAX_READ_BYTES)
        with self._lock:
            child = self._idle.pop() if self._idle else LimitedChild(allowance, stop=self._stop)
        try:
            return child.call(read, argument)
        finally:
            with self._lock:
                self._idle.append(child)
