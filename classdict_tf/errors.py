"""The errors that a user can mend. The command line prints them without a traceback."""

from os import PathLike


class ClassdictError(Exception):
    """A problem with input, settings or the state of a work directory."""


class InputError(ClassdictError):
    """A file that cannot be used as it is."""

    def __init__(self, path: str | PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)

    def __str__(self) -> str:
        path, cause, line = self.args
        return f"{path}: {cause}" if line is None else f"{path}:{line}: {cause}"


class ServerError(ClassdictError):
    """A model server could not be reached, or refused a request."""


class EngineError(ClassdictError):
    """An external translation engine crashed, hung or broke the line-for-line contract."""
