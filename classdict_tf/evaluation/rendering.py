"""Rendering the report of `evaluate` as text, SVG and HTML."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import jinja2

from classdict_tf.evaluation.conditions import DESCRIPTIONS

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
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
    return TEMPLATES.get_template("chart.svg.jinja").render(report=report, gains=gains, ticks=ticks)


def page(report: Mapping[str, Any]) -> str:
    template = TEMPLATES.get_template("report.html.jinja")
    return template.render(report=report, chart=chart(report), descriptions=DESCRIPTIONS)
