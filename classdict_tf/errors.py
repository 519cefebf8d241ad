"""The errors that a user can fix. The command line prints them without a traceback."""

from os import PathLike


class ClassdictError(Exception):
    """A problem with the input, the settings or the state of a work directory."""


class ArgumentError(ClassdictError, TypeError):
    """A function was given an unknown setting, or a value of the wrong type."""


class InputError(ClassdictError):
    """A file cannot be used as it is. The message gives its path, and the line if that is known."""

    def __init__(self, path: str | PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)

    def __str__(self) -> str:
        path, cause, line = self.args
        return f"{path}: {cause}" if line is None else f"{path}:{line}: {cause}"


class ServerError(ClassdictError):
    """A model server could not be reached, or refused a request."""


class EngineError(ClassdictError):
    """A translation engine crashed, hung, or did not give one translation for each sentence."""
