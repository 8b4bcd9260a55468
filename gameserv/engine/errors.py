"""Errors that a user or an operator must fix, so they show no traceback."""


class Refusal(Exception):
    """A request that is turned down and changes nothing.

    `code` is stable and meant for programs; `message` tells a person what to do.
    Any `details` become further fields of the error on the native API.
    """

    def __init__(self, code: str, message: str, **details: object) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details


class CannotStart(Exception):
    """The server cannot start, for the reason given in one line."""


class LoggableError(Exception):
    """Base of errors whose text holds no secret, and so may go into the log."""


def unavailable() -> Refusal:
    return Refusal("unavailable", "The server cannot reach its store; try again soon.")


def restarting() -> Refusal:
    return Refusal("unavailable", "The server is restarting; try again soon.")
