"""Imports point one way, and only the commands that need TensorFlow load it."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import classdict_tf
from classdict_tf.cli.commands import COMMANDS

PACKAGE = Path(classdict_tf.__file__).parent
LAYERS = """errors runtime settings lexicon text formats alignment corpus metrics names dictionary
    editing translation documents engines word_translation labelling classifier serving service
    evaluation workflow api cli __main__""".split()
TRAINING_LIBRARIES = set(
    "tensorflow keras tensorflow_datasets tensorboard gensim grpc google.protobuf".split()
)


def layer(module):
    return LAYERS.index(module)


def test_imports_point_up_the_layers():
    for path in PACKAGE.rglob("*.py"):
        if path == PACKAGE / "__init__.py":  # It gathers the public names of every layer.
            continue
        own = layer(path.relative_to(PACKAGE).parts[0].removesuffix(".py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("classdict_tf."):
                assert layer(node.module.split(".")[1]) <= own, f"{path} imports {node.module}"


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count too."""
    paths = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
        for path in PACKAGE.rglob("*.py")
    }
    imports = {}
    for module, path in paths.items():
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        imports[module] = {
            name
            for node in nodes
            if isinstance(node, ast.ImportFrom)
            for name in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
            if name in paths
        }
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(paths)


def test_help_and_light_commands_need_no_training_library(sample, write, tmp_path):
    """run.sh does not install those libraries for these commands."""
    text, words = write("text", "a b\n"), f"--work_dir={tmp_path / 'words'}"
    items = write("items.tsv", "headword\tja\ttranslation\n出る\t電話に出た。\tanswer\n")
    commands = [
        ["--help"],
        *([name, "--helpfull"] for name in COMMANDS),
        ["translate", f"--work_dir={sample}"],
        ["decode", f"--moses_ini={sample}/mt/moses.ini"],
        ["ribes", f"--reference={text}", f"--hypothesis={text}"],
        ["word_train", words],
        ["word_translate", words],
        ["word_evaluate", words, f"--test={items}"],
    ]
    program = f"""
import sys
from classdict_tf.cli.main import run_command
for command in {commands!r}:
    assert run_command(command) == 0
    assert "--help" not in command[-1] or "numpy" not in sys.modules
import classdict_tf.api.translation_service, classdict_tf.service.endpoints
assert not (loaded := {TRAINING_LIBRARIES!r} & set(sys.modules)), loaded
"""
    done = subprocess.run([sys.executable, "-c", program], input=b"x\n", capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_only_one_module_asks_which_kind_of_engine_there_is():
    choosing = {"translate_command", "ctranslate2_model", "moses_bin", "own_engine"}
    for path in PACKAGE.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if choosing & {node.attr for node in nodes if isinstance(node, ast.Attribute)}:
            assert "engines" in path.relative_to(PACKAGE).with_suffix("").parts, path
