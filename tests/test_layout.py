"""Imports point one way, and only the commands that need TensorFlow load it."""

import ast
import subprocess
import sys
from pathlib import Path

import classdict_tf

PACKAGE = Path(classdict_tf.__file__).parent
LAYERS = """lexicon text formats alignment corpus metrics names dictionary translation engines
    labelling classifier word_translation serving evaluation pipeline cli __main__""".split()


def layer(module):
    return LAYERS.index(module) if module in LAYERS else -1


def test_imports_point_up_the_layers():
    for path in PACKAGE.rglob("*.py"):
        if path == PACKAGE / "__init__.py":  # It gathers the public names of every layer.
            continue
        own = layer(path.relative_to(PACKAGE).parts[0].removesuffix(".py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("classdict_tf."):
                assert layer(node.module.split(".")[1]) <= own, f"{path} imports {node.module}"


def test_light_commands_leave_tensorflow_unloaded(sample, write):
    text = write("text", "a b\n")
    commands = [
        ["--help"],
        ["run", "--help"],
        ["translate", f"--work_dir={sample}"],
        ["decode", f"--moses_ini={sample}/mt/moses.ini"],
        ["ribes", f"--reference={text}", f"--hypothesis={text}"],
    ]
    program = f"""
import sys
from classdict_tf.cli.main import run_command
for command in {commands!r}:
    assert run_command(command) == 0
    assert "--help" not in command or "numpy" not in sys.modules
assert not {{"tensorflow", "keras", "gensim", "tensorflow_datasets"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], input=b"x\n", capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
