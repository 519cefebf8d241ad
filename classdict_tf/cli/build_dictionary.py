"""`classdict build_dictionary`."""

from collections.abc import Iterator, Sequence

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import write_lines
from classdict_tf.settings import Connection, Reading


def define_flags(values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    for name, text in {
        "names": "Names to add, or a review to take back. Default: the work directory's names.",
        "text": "Japanese lines that hold the names. Default: the work directory's.",
        "output": "A review to hand out, an export, or another dictionary.",
        "format": "xlsx, glossary, tmx, tbx, srilm, tsv or csv. Default: by the name of --output.",
    }.items():
        flags.DEFINE_string(name, "", text, values)
    flags.DEFINE_bool("reclassify", False, "Classify every listed name, not only new ones.", values)
    flags.DEFINE_integer(
        "review", 20, "Most lines in each part of the report.", 0, flag_values=values
    )
    options.define_settings(values, Reading, Connection)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.pipeline.dictionaries import build_dictionary

    build = build_dictionary(
        *(values.work_dir, values.names, values.output, values.text),
        format=values.format,
        reclassify=values.reclassify,
        encoding=values.encoding,
        ja_column=values.ja_column,
        en_column=values.en_column,
        connection=options.group_of(values, Connection),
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
    parts = {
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
    for title, lines in parts.items():
        write_lines(_part(title, lines, values.review))
    write_lines([str(build.path)])


def _part(title: str, lines: Sequence[str], most: int) -> Iterator[str]:
    if lines:
        more = f"; --review={len(lines)} shows all" if len(lines) > most else ""
        yield f"{title} ({len(lines)}{more}):"
        yield from (f"  {line}" for line in lines[:most])
