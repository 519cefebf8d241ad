"""Chooses the command, sets up logging, and turns errors into one line and an exit status."""

import importlib
import logging
import os
import sys

from absl import flags
from absl import logging as library_logging

from classdict_tf import __version__
from classdict_tf.cli.options import describe_flags
from classdict_tf.errors import ClassdictError

# Each command's module, and its line in the help.
_COMMANDS = {
    "run": ("run", "Run every stage: corpus in; dictionary, classifier and SavedModel out."),
    "extract": ("stage", "Find name pairs, and choose the examples to label."),
    "train_mt": ("stage", "Train the built-in engine, in Moses' formats."),
    "stand_ins": ("stage", "Find the stand-ins that carry each class through your engine."),
    "label": ("stage", "Label each example with the class that translates best."),
    "embed": ("stage", "Train word2vec, or take in your own vectors."),
    "train": ("stage", "Train the classifier."),
    "export": ("stage", "Write the classifier as a SavedModel."),
    "evaluate": ("evaluate", "Rerun the paper's experiment: does a dictionary help this engine?"),
    "build_dictionary": ("build_dictionary", "Give each name a class, and add it to a dictionary."),
    "find_names": ("find_names", "List the names of a Japanese text that the dictionary lacks."),
    "retrain": ("retrain", "Learn from reviewed classes and new text; classify and export again."),
    "translate": ("translate", "Translate Japanese lines from stdin, with a dictionary."),
    "preview": ("preview", "Show an entry in a few sentences, under its best classes."),
    "compare": ("compare", "Show the lines of stdin that a new dictionary translates otherwise."),
    "check": ("check", "See how a dictionary does on your own text; no reference is needed."),
    "serve_translation": ("serve_translation", "Translate over HTTP, with DeepL's API."),
    "serve": ("serve", "Serve the exported classifier over gRPC, as TF Serving does."),
    "predict": ("predict", "Classify lines of sentence, name and English through a server."),
    "decode": ("decode", "Decode tokenised lines from stdin with a moses.ini."),
    "ribes": ("ribes", "Score tokenised translations by RIBES."),
    "word_train": ("word_train", "Learn to choose ambiguous words' English, from a memory."),
    "word_translate": ("word_translate", "Choose the English of a word in its sentence."),
    "word_evaluate": ("word_evaluate", "Measure the accuracy of word translation."),
}
_FAILED, _MISUSED, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


def main() -> None:
    sys.exit(run_command(sys.argv[1:]))


def run_command(arguments: list[str]) -> int:
    """Returns the exit status."""
    name = arguments[0] if arguments else "--help"
    if name in ("--help", "-h", "help", "--version"):
        print(f"classdict {__version__}" if name == "--version" else _overview())
        return 0
    if name not in _COMMANDS:
        return _fail(
            f"there is no command {name!r}; the commands are {', '.join(_COMMANDS)}", _MISUSED
        )
    module, summary = _COMMANDS[name]
    command = importlib.import_module(f"{__package__}.{module}")
    values = flags.FlagValues()  # Not the global ones, which libraries add theirs to.
    command.define_flags(values)
    if "encoding" in values:  # It reads users' tables.
        flags.DEFINE_bool("list_skipped", False, "List each row of a file that is skipped.", values)
    if {"--help", "-h", "--helpfull"} & set(arguments):
        print(f"Usage: classdict {name} [flags]\n\n{summary}\n\n{describe_flags(values)}")
        return 0
    try:
        if extra := values(arguments)[1:]:
            raise flags.Error(f"unexpected argument {extra[0]!r}")
    except flags.Error as error:
        return _fail(f"{str(error).rstrip('.')}; see `classdict {name} --help`", _MISUSED)

    _log_to_stderr(
        logging.DEBUG if "list_skipped" in values and values.list_skipped else logging.INFO
    )
    try:
        command.main(name, values)
        sys.stdout.flush()
    except ClassdictError as error:
        return _fail(str(error), _FAILED)
    except BrokenPipeError:  # Such as `| head`. Python would complain again as it closes stdout.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except OSError as error:
        return _fail(
            f"{error.filename}: {error.strerror}" if error.filename else str(error), _FAILED
        )
    except KeyboardInterrupt:
        return _fail("interrupted", _INTERRUPTED)
    return 0


def _overview() -> str:
    lines = "".join(f"  {name:<19}{summary}\n" for name, (_, summary) in _COMMANDS.items())
    return (
        f"Usage: classdict COMMAND [flags]\n\n{lines}\n`classdict COMMAND --help` lists its flags."
    )


def _fail(message: str, status: int) -> int:
    print(f"classdict: {message}", file=sys.stderr)
    return status


def _log_to_stderr(level: int) -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # Its errors reach the user as exceptions.
    logger = logging.getLogger("classdict_tf")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(level)
    logger.propagate = False
    library_logging.set_verbosity(library_logging.ERROR)
