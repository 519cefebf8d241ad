"""Rendering the reports of `evaluate` and `check` as text, SVG and HTML."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import jinja2

from classdict_tf.evaluation.conditions import DESCRIPTIONS
from classdict_tf.translation.results import METHOD_DESCRIPTIONS, Method

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PRINTED = 10  # `check` prints this many rows of each list. Its page has more.
_PRINTED_CHARACTERS = 200  # A longer row is cut short.
_TICKS = 6  # The chart's axis spans about this many steps at most.


def table(report: Mapping[str, Any]) -> Iterator[str]:
    headings = "RIBES   BLEU   chrF   names   junk  calls  agreement  classdict's lead (95%)"
    yield f"{'condition':<25}{headings}"
    for name, row in report["conditions"].items():
        agreement = f"{row['agreement']:.1%}" if "agreement" in row else ""
        lead = report["differences"].get(f"classdict-{name}")
        interval = "{mean:+.4f} ({low:+.4f} to {high:+.4f})".format_map(lead) if lead else ""
        scores = "{ribes:<8.4f}{bleu:<7.2f}{chrf:<7.2f}{name_accuracy:<8.1%}".format_map(row)
        scores += "{junk_lines:<6.3g}{calls_per_line:<7.2f}".format_map(row)
        yield f"{name:<25}{scores}{agreement:<11}{interval}".rstrip()
    yield from (*report["verdicts"], *report["notes"])


def chart(report: Mapping[str, Any]) -> str:
    """Figure 4 of the paper, as SVG: each condition's gain over no dictionary."""
    gains = {
        name: report["differences"][f"{name}-no_dictionary"]
        for name in report["conditions"]
        if name != "no_dictionary"
    }
    ends = [0, *(gain[end] for gain in gains.values() for end in ("low", "high"))]
    steps = (step * 10.0**power for power in range(-3, 1) for step in (1, 2, 5))
    step = next(step for step in steps if step * _TICKS > max(ends) - min(ends))
    first, last = math.floor(min(ends) / step), math.floor(max(ends) / step) + 1
    ticks = [index * step for index in range(first, last + 1)]
    return _TEMPLATES.get_template("chart.svg.jinja").render(
        report=report, gains=gains, ticks=ticks
    )


def page(report: Mapping[str, Any]) -> str:
    template = _TEMPLATES.get_template("report.html.jinja")
    return template.render(report=report, chart=chart(report), descriptions=DESCRIPTIONS)


def check_lines(report: Mapping[str, Any]) -> Iterator[str]:
    """The result of `check`, for a terminal."""
    yield from _check_summary(report)
    for name, (without, with_it, gain) in _score_rows(report):
        yield f"{name}: {without} without the dictionary, {with_it} with it; gain {gain}"
    parts = {
        "Lines that failed": ("failures", "line {line}: {cause}: {source}"),
        "Another class would do better": (
            "better_classes",
            "{ja} ({en}): {class} keeps {kept:.0%}, {better_class} {better_kept:.0%}",
        ),
        "Passed over": (
            "passed_over",
            "{ja} ({en}), passed over {count}, applied {applied}: {reason}",
        ),
        "Frequent names that the dictionary lacks": ("missing", "{ja} ({en}?), lines: {count}"),
    }
    for title, (key, line) in parts.items():
        if rows := report[key]:
            yield f"{title}{' (the page has more)' if len(rows) > _PRINTED else ''}:"
            yield from (f"  {_printable(line.format_map(row))}" for row in rows[:_PRINTED])


def check_page(report: Mapping[str, Any]) -> str:
    return _TEMPLATES.get_template("check.html.jinja").render(
        report=report,
        summary=list(_check_summary(report)),
        score_rows=list(_score_rows(report)),
        methods=METHOD_DESCRIPTIONS,
    )


def _check_summary(report: Mapping[str, Any]) -> Iterator[str]:
    for key, label in {"names": "names", "protected": "protected spans"}.items():
        counts = report[key]
        ways = ", ".join(f"{method} {count}" for method, count in counts.items() if count)
        total = sum(counts.values())
        placed = f"{total - counts[Method.APPENDED]} of {total} {label} were placed"
        yield f"{placed} ({ways})." if ways else f"The text holds no {label}."
    yield (
        f"Of {report['lines']} lines, {report['lines_at_stake']} held either, and "
        f"{report['failed_lines']} of those failed ({report['failure_share']:.1%})."
    )
    yield (
        f"{report['never_applied']} of {report['entries']} entries never applied; "
        f"{report['absent_count']} of those are not in the text."
    )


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
