"""Chooses the command, sets up logging, and turns errors into one line and an exit status."""

import gc
import importlib
import logging
import os
import sys

from absl import flags
from absl import logging as library_logging

from classdict_tf import __version__
from classdict_tf.cli.commands import COMMANDS
from classdict_tf.cli.help import full_help, overview, short_help
from classdict_tf.cli.output import write_lines
from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.arguments import unknown_name
from classdict_tf.runtime.garbage import rare_garbage_collection

_FAILED, _MISUSED = 1, 2
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # As a shell reports SIGINT and SIGPIPE: 128 + the signal.
_HELP_FLAGS = {"-h", "--help", "--helpshort", "--helpfull"}


def main() -> None:
    status = run_command(sys.argv[1:])
    gc.freeze()  # Python would otherwise scan every object once more as it exits.
    sys.exit(status)


def run_command(arguments: list[str]) -> int:
    """Runs the command that the arguments name, and returns its exit status."""
    try:
        status = _report_errors(arguments)
        sys.stdout.flush()
        sys.stderr.flush()
        return status
    except BrokenPipeError:  # The reader has gone, as with `| head`.
        # Python flushes both streams again as it exits, and would print the same error then.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return _PIPE_CLOSED


def _report_errors(arguments: list[str]) -> int:
    try:
        _dispatch(arguments)
        return 0
    except flags.Error as error:
        message, status = str(error), _MISUSED
    except ClassdictError as error:
        message, status = str(error), _FAILED
    except BrokenPipeError:
        raise
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        status = _FAILED
    except KeyboardInterrupt:
        message, status = "interrupted", _INTERRUPTED
    print(f"classdict: {message}", file=sys.stderr)
    return status


def _dispatch(arguments: list[str]) -> None:
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:], "--help"]
    name = arguments[0] if arguments else "--help"
    if name == "--version":
        write_lines([f"classdict {__version__}"])
    elif name in _HELP_FLAGS:
        write_lines(overview())
    elif name in COMMANDS:
        _run(name, arguments)
    else:
        raise flags.Error(f"{unknown_name('command', name, COMMANDS)} (see `classdict --help`)")


def _run(name: str, arguments: list[str]) -> None:
    command = importlib.import_module(f"{__package__}.{COMMANDS[name].module}")
    values = flags.FlagValues()  # Libraries add their own flags to absl's global FlagValues.
    command.define_flags(name, values)
    if "encoding" in values:  # Every command that reads the user's files has this flag.
        text = "Lists every row of an input file that is skipped, with the reason."
        flags.DEFINE_bool("list_skipped", False, text, values)
    if asked := _HELP_FLAGS.intersection(arguments):
        write_lines((full_help if "--helpfull" in asked else short_help)(name, values))
        return
    try:
        if extra := values(arguments)[1:]:
            raise flags.Error(f"unexpected argument {extra[0]!r}")
    except flags.Error as error:
        cause = str(error).rstrip(".")
        raise flags.Error(f"{cause} (see `classdict {name} --helpfull`)") from error
    lists_skipped = "list_skipped" in values and values.list_skipped
    _log_to_stderr(logging.DEBUG if lists_skipped else logging.INFO)
    with rare_garbage_collection():
        command.main(name, values)


def _log_to_stderr(level: int) -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # gRPC's errors reach the user as exceptions.
    logger = logging.getLogger("classdict_tf")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(level)
    logger.propagate = False
    library_logging.set_verbosity(library_logging.ERROR)
