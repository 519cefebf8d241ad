"""`build_dictionary`: adding names, handing out reviews and taking them back, and exporting."""

from contextlib import ExitStack
from pathlib import Path
from typing import Unpack

from classdict_tf.api.reviewing import write_copy
from classdict_tf.editing import reviews
from classdict_tf.editing.exports import DELIMITERS, EXPORTS, SHEET, format_of, write_export
from classdict_tf.editing.store import is_export, note_export
from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.formats.records import Name
from classdict_tf.runtime.arguments import PathLike, as_path
from classdict_tf.runtime.files import check_writable
from classdict_tf.runtime.permissions import quoting
from classdict_tf.settings import Connection
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import ConnectionKeywords
from classdict_tf.workflow import workdir
from classdict_tf.workflow.building import Build as Build
from classdict_tf.workflow.building import Builder, read_list
from classdict_tf.workflow.classifying import quoted_files
from classdict_tf.workflow.workdir import WorkDir


@takes_settings(Connection)
def build_dictionary(
    work_dir: PathLike,
    names: PathLike | None = None,
    output: PathLike | None = None,
    text: PathLike | None = None,
    *,
    format: str = "",
    reclassify: bool = False,
    with_examples: bool = False,
    encoding: str = "",
    ja_column: str | int = "",
    en_column: str | int = "",
    connection: Connection = Connection(),
    **settings: Unpack[ConnectionKeywords],
) -> Build:
    """Classifies the new names in `names` from their sentences in `text`, and adds them.

    `names` and `text` default to the work directory's. `names` may also be a review sheet that
    has come back. `output` defaults to the work directory's dictionary.tsv, and may instead be a
    review sheet to hand out, an export, or another dictionary. With `server="host:port"`, or a
    `connection` that names one, the names are classified on that server. An export holds no
    sentence, unless `with_examples` asks for them in TBX.
    """
    work, connection = WorkDir(work_dir), connection.updated(settings)
    work.require("train", "train")
    own = work / workdir.DICTIONARY
    path = as_path(output, "output") if output else own
    format, is_own = format_of(path, format), _is_same(path, own)
    if is_own and format in (*EXPORTS, SHEET):
        raise InputError(path, f"is the dictionary itself; name the {format} file with --output")
    if with_examples and format != "tbx":
        raise ClassdictError("--with_examples is for --format=tbx, the one export that has them")
    check_writable(path)
    flags = {"names": names, "text": text, "encoding": encoding}
    flags |= {"ja_column": str(ja_column), "en_column": str(en_column)}
    given = {name: value for name, value in flags.items() if value}
    with ExitStack() as stack:
        if is_own or not own.exists() and format == SHEET:
            stack.enter_context(work.locked())
            work.claim([workdir.DICTIONARY])
        work.settings = work.settings.changed(given)
        work.note_given(given)
        stack.enter_context(quoting(*quoted_files(work)))
        builder = Builder(work, own, reclassify, connection)
        source = work.settings.inputs.names if names else None
        listed = read_list(work, source) if source and not _is_same(source, own) else None
        if is_own:
            _update(builder, source, listed)
            return builder.save(DELIMITERS.get(format, ""))
        if format in EXPORTS:
            return _export(builder, source, listed, path, format, with_examples)
        return _write_table(builder, source, listed, path, format)


def _is_same(path: Path, other: Path) -> bool:
    return path.resolve() == other.resolve()


def _has_content(path: Path) -> bool:
    return path.exists() and bool(path.stat().st_size)


def _update(builder: Builder, source: Path | None, listed: list[Name] | None) -> None:
    """Merges the list, any edited review copies, and the classifier's results."""
    if source and listed is not None:
        builder.take(source, listed)
    elif source:  # --names is the dictionary itself.
        builder.outcome.listed += builder.ledger.present()
    else:
        builder.take_default_names()
    builder.collect_copies()
    builder.classify()


def _export(
    builder: Builder,
    source: Path | None,
    listed: list[Name] | None,
    path: Path,
    format: str,
    with_examples: bool,
) -> Build:
    """Writes an export. If a list is given, only its names are exported, and they are not added."""
    own = builder.store.path
    if _has_content(path) and not is_export(own, path):
        cause = f"is not a {format} file that classdict wrote, or it has been changed since"
        raise InputError(path, f"{cause}; remove it, or choose another --output")
    if source and listed and reviews.review_of(builder.store, listed):
        builder.take(source, listed)
        listed = None
    elif source and listed and {"predicted_class", "source_en"} <= listed[0].columns.keys():
        # --names is another dictionary, so that one is exported.
        builder = Builder(builder.work, source, False, builder.connection)
        listed = None
    builder.collect_copies()
    if builder.has_taken_reviews:
        builder.classify()
        builder.save()
    if source and listed is not None:
        builder.take(source, listed)
    elif not builder.store.exists:
        builder.take_default_names()
    builder.classify()
    build = builder.result(path)
    rows = build.merged.rows
    if listed is not None:
        rows = [rows[index] for index in build.merged.listed]
    write_export(path, rows, format, with_examples)
    note_export(own, path)
    return build


def _write_table(
    builder: Builder, source: Path | None, listed: list[Name] | None, path: Path, format: str
) -> Build:
    """Writes a review copy, or else a separate dictionary for a list of names."""
    work, store = builder.work, builder.store
    is_review = bool(listed and reviews.review_of(store, listed))
    if _has_content(path):
        earlier = builder.read_copy(path)
        is_copy = earlier is not None
        if format == SHEET and not is_copy:
            raise InputError(
                path, "is not a review sheet of this dictionary; choose another --output"
            )
        if earlier:
            builder.take(path, earlier)
    else:
        is_copy = format == SHEET or store.exists and (listed is None or is_review)
    if is_copy:
        if source and listed and not _is_same(source, path):
            builder.take(source, listed)
        elif not store.exists:
            builder.take_default_names()
        builder.collect_copies(ignored=path)
        builder.classify()
        return write_copy(builder, path, format)

    other = Builder(work, path, builder.reclassify, builder.connection)
    is_itself = source is not None and _is_same(source, path)
    if other.store.exists and not (other.is_dictionary or is_itself):
        raise InputError(path, "exists and is not a dictionary; choose another --output")
    if source and listed is None:
        listed = read_list(work, source)
    _update(other, source, None if is_itself else listed)
    return other.save(DELIMITERS.get(format, ""))
