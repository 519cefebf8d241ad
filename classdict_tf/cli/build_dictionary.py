"""`classdict build_dictionary`."""

from collections.abc import Iterator, Sequence

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.settings import Connection, Reading


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    for flag, text in {
        "names": "A table of names to add, or a review sheet that has come back. By default, the "
        "names that were given to `run` are used.",
        "text": "Japanese text in which the names occur, one sentence a line. By default, the text "
        "that was given to `run` is used.",
        "output": "The file to write: a review sheet, an export or a separate dictionary. By "
        "default, only the work directory's dictionary is updated.",
        "format": "The format of --output: xlsx, glossary, tmx, tbx, srilm, tsv or csv. By "
        "default, it follows the file's extension.",
    }.items():
        flags.DEFINE_string(flag, "", text, values)
    text = "Classifies every listed name again. By default, only new names are classified."
    flags.DEFINE_bool("reclassify", False, text, values)
    text = "Puts each name's example sentence into a TBX export. By default, it holds no sentence."
    flags.DEFINE_bool("with_examples", False, text, values)
    text = "At most this many names are printed in each section of the summary."
    flags.DEFINE_integer("review", 20, text, lower_bound=0, flag_values=values)
    options.define_settings(values, Reading, Connection)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.dictionaries import build_dictionary

    build = build_dictionary(
        values.work_dir,
        values.names,
        values.output,
        values.text,
        format=values.format,
        reclassify=values.reclassify,
        with_examples=values.with_examples,
        **options.given_settings(values, Reading, Connection),
    )
    rows = build.merged.rows
    changes = [
        f"{old.ja}: " + " → ".join(f"{r.en} ({r.columns.get('class')})" for r in (old, rows[index]))
        for index, old in build.merged.changed.items()
    ]
    unsure = [
        "{confidence}  {ja}  {en}  {class}, or {runner_up}; sentences: {sentences}".format_map(
            {**row.columns, "ja": row.ja, "en": row.en}
        )
        for row in build.least_sure()
    ]
    sections = {
        "Conflicts": build.merged.conflicts,
        "Changed": changes,
        "The corpus mostly has other English; to apply one everywhere, set enabled to yes": [
            f"{row.ja}  {row.en}" for row in build.disputed()
        ],
        "Listed with no English; to accept a suggestion, clear pending under enabled": [
            f"{row.ja}  {row.en}" for row in build.pending()
        ],
        "Least sure first": unsure,
    }
    for title, lines in sections.items():
        write_lines(_section(title, lines, values.review))
    write_lines([str(build.path)])


def _section(title: str, lines: Sequence[str], limit: int) -> Iterator[str]:
    if lines:
        more = f"; --review={len(lines)} shows all" if len(lines) > limit else ""
        yield f"{title} ({len(lines)}{more}):"
        yield from (f"  {line}" for line in lines[:limit])
