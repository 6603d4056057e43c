class HardwonError(Exception):
    """Every expected failure. `message` names the cause, and `hint` says what to do about it."""

    def __init__(self, code: str, message: str, hint: str) -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}"


class CallDenied(Exception):
    """A lesson that a maintainer enforces has stopped a tool's call. The message is that lesson."""


class HardwonWarning(UserWarning):
    """Trouble with the memory, which never stops a tool or a task."""
