"""The `check` subcommand."""

import sys
from dataclasses import asdict

import click

from inkwright.bot.cli.output import json_option, show
from inkwright.engines.poem.prosody import chart, checker


@click.command()
@click.argument("text", nargs=-1, required=True)
@json_option
def check(text: tuple[str, ...], as_json: bool) -> None:
    """Judge a poem's tones and rhyme. Give - to read it from standard input."""
    is_piped = text == ("-",)
    typed = sys.stdin.read(1 << 16) if is_piped else " ".join(text)
    verdict = checker.check(typed)
    show(
        as_json,
        chart.chart(verdict),
        regulated=verdict.regulated,
        form=verdict.form and verdict.form.name,
        summary=chart.summary(verdict),
        lines=verdict.lines,
        tones=[chart.tone_marks(line) for line in verdict.readings],
        faults=[asdict(fault) for fault in verdict.faults],
    )
