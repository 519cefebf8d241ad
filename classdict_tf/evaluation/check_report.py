"""The report of `check`, for a terminal and as a page. Both open with what to do next."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from classdict_tf.evaluation.rendering import TEMPLATES
from classdict_tf.translation.results import METHOD_DESCRIPTIONS, Method

_PRINTED = 10  # A terminal gets this many rows of each list. The page has more.
_PRINTED_CHARACTERS = 200  # A longer row is cut short.
# For each list of the report: its title, and the form of a row on a terminal.
_LISTS = {
    "failures": ("Lines to read", "line {line}: {cause}: {source}"),
    "guessed": ("Names whose English was guessed", "{ja} ({en}?), lines: {count}"),
    "better_classes": (
        "Entries that another class would carry better",
        "{ja} ({en}): {class} keeps {kept:.0%}, {better_class} {better_kept:.0%}",
    ),
    "passed_over": (
        "Entries that were passed over",
        "{ja} ({en}), passed over {count}, applied {applied}: {reason}",
    ),
    "missing": ("Other names that the dictionary lacks", "{ja} ({en}?), lines: {count}"),
}


class Advice(NamedTuple):
    section: str  # The list of the report that it is about.
    text: str


def check_lines(report: Mapping[str, Any]) -> Iterator[str]:
    yield _verdict(report)
    yield from (f"{number}. {advice.text}" for number, advice in enumerate(_advice(report), 1))
    for name, (without, with_it, gain) in _score_rows(report):
        yield f"{name}: {without} without the dictionary, {with_it} with it; gain {gain}"
    for key, (title, line) in _LISTS.items():
        if rows := report[key]:
            yield f"{title}{' (the page has more)' if len(rows) > _PRINTED else ''}:"
            yield from (f"  {_printable(line.format_map(row))}" for row in rows[:_PRINTED])
    yield from _counts(report)


def check_page(report: Mapping[str, Any]) -> str:
    return TEMPLATES.get_template("check.html.jinja").render(
        report=report,
        verdict=_verdict(report),
        advice=list(_advice(report)),
        titles={key: title for key, (title, _) in _LISTS.items()},
        counts=list(_counts(report)),
        score_rows=list(_score_rows(report)),
        methods=METHOD_DESCRIPTIONS,
    )


def _verdict(report: Mapping[str, Any]) -> str:
    failed, at_stake = report["failed_lines"], report["lines_at_stake"]
    if not at_stake:
        return "The text holds no name, number or code to check."
    lines = f"{_counted(at_stake, 'line')} with a name, a number or a code"
    if not failed:
        return f"Nothing was lost in the {lines}."
    return f"{failed:,} of the {lines} failed ({report['failure_share']:.1%})."


def _advice(report: Mapping[str, Any]) -> Iterator[Advice]:
    if failed := report["failed_lines"]:
        yield Advice("failures", f"Have someone read the {_counted(failed, 'line')} that failed.")
    if guessed := report["guessed_count"]:
        yield Advice("guessed", f"Confirm or correct the English of {_counted(guessed, 'name')}.")
    if better := len(report["better_classes"]):
        yield Advice("better_classes", f"Try another class for {_counted(better, 'name')}.")
    if unused := len({row["ja"] for row in report["passed_over"] if not row["applied"]}):
        names = _counted(unused, "listed name")
        yield Advice("passed_over", f"Look at {names} that the text holds, but that never applied.")
    if report["missing"]:
        yield Advice("missing", "Add the names that the dictionary lacks.")


def _counts(report: Mapping[str, Any]) -> Iterator[str]:
    if total := sum(report["names"].values()):
        yield f"{total - report['names'][Method.APPENDED]:,} of {total:,} names were placed."
    if kept := sum(report["protected"].values()) - report["protected"][Method.APPENDED]:
        yield f"{kept:,} numbers and codes came through."
    calls = _counted(report["engine_calls"], "engine call")
    yield f"{_counted(report['lines'], 'line')} cost {calls}."


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _score_rows(report: Mapping[str, Any]) -> Iterator[tuple[str, list[str]]]:
    for metric, row in report.get("scores", {}).items():
        name, digits = {"ribes": ("RIBES", 4), "bleu": ("BLEU", 2), "chrf": ("chrF", 2)}[metric]
        gain = "{} ({} to {})".format(*(f"{value:+.{digits}f}" for value in row["gain"].values()))
        yield name, [f"{row['without']:.{digits}f}", f"{row['with']:.{digits}f}", gain]


def _printable(line: str) -> str:
    """Replaces control characters in the user's text, which must not reach the terminal."""
    return "".join(
        character if character.isprintable() else " " for character in line[:_PRINTED_CHARACTERS]
    )
