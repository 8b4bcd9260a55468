"""What the server and its worker processes say to each other."""

import signal
import traceback
from struct import Struct

from attrs import frozen

from gameserv.engine.errors import LoggableError, Refusal

JOBS_FD, ANSWERS_FD, STACKS_FD = 3, 4, 5
"""The worker's pipes. Standard output stays free for a job that prints."""

GIVE_UP = signal.SIGUSR1
"""It makes a worker write its stack and end."""

JOB_HEADER = Struct("!Q")
"""The length of the pickled job that follows."""
ANSWER_HEADER = Struct("!Q")
"""The length of the pickled answer. An empty one means that the job has begun."""


class JobFailed(LoggableError):
    """A job raised an error, or its worker died. The text has the worker's stack."""


class JobTimedOut(JobFailed):
    """A job ran past its time limit."""


class JobUnsendable(JobFailed):
    """A job cannot be pickled, or a worker cannot import it."""


class RemoteError(Exception):
    """An error's own text. It may quote a secret, so the log leaves it out."""


@frozen
class Fault:
    """An exception as plain text, since the exception itself may not pickle."""

    stack: str
    text: str
    kind: type[JobFailed] = JobFailed

    @classmethod
    def of(cls, error: BaseException, kind: type[JobFailed] = JobFailed) -> "Fault":
        frames = "".join(traceback.format_tb(error.__traceback__))
        text = "".join(traceback.format_exception_only(error)).strip()
        return cls(f"{type(error).__name__} at\n{frames}".rstrip(), text, kind)

    def as_error(self) -> JobFailed:
        error = self.kind(self.stack)
        error.__cause__ = RemoteError(self.text)
        return error


@frozen
class Refused:
    """A `Refusal` in a form that pickles, whatever its subclass."""

    code: str
    message: str
    details: dict[str, object]

    def as_error(self) -> Refusal:
        return Refusal(self.code, self.message, **self.details)
