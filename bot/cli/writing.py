"""A subcommand for each engine, and `check` and `history`."""

import asyncio
import random
import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import click

from inkwright.bot.cli.context import (
    Shell,
    as_click_option,
    json_option,
    model_option,
    note,
    show,
    with_shell,
)
from inkwright.bot.parameters import parameters_of, validated
from inkwright.bot.store.log import Entry
from inkwright.engines.poem.prosody import chart, checker
from inkwright.engines.protocol import MAX_SEED, AnyEngine, Generation


def engine_command(engine: AnyEngine) -> click.Command:
    @click.command(engine.name, help=f"{engine.description}.")
    @click.option("--count", type=click.IntRange(1, 100_000), default=1, help="How many to write.")
    @model_option
    @with_shell
    async def command(shell: Shell, count: int, model: str | None, **asked: Any) -> None:
        asked["text"] = " ".join(asked["text"]) if asked["text"] else None
        seeds = _seeds(validated(engine.options, asked).seed, count)
        # Each result is a request of its own, so that its seed alone will write it again.
        writing: deque[asyncio.Task[tuple[Entry, Generation]]] = deque()
        try:
            for number in range(count):
                while len(writing) < min(shell.app.executor.workers, count - number):
                    seeded = asked | {"seed": next(seeds)}
                    request = shell.app.writer.write(shell.caller, engine, seeded, model)
                    writing.append(asyncio.create_task(request))
                entry, result = await writing.popleft()
                _print(shell, entry, result, separated=number > 0)
        finally:
            await asyncio.gather(*writing, return_exceptions=True)

    for parameter in reversed(parameters_of(engine.options)):
        text = click.Argument(["text"], nargs=-1, required=parameter.required)
        command.params.insert(0, text if parameter.name == "text" else as_click_option(parameter))
    return command


def _seeds(first: int | None, count: int) -> Iterator[int]:
    """Not consecutive, or runs with neighbouring seeds would be nearly the same run."""
    rng = random.Random(first)
    yield rng.randrange(MAX_SEED) if first is None else first
    yield from (rng.randrange(MAX_SEED) for _ in range(count - 1))


def _print(shell: Shell, entry: Entry, result: Generation, separated: bool) -> None:
    heading = ("\n" if separated else "") + (f"《{result.title}》\n" if result.title else "")
    fields = result.model_dump(exclude={"chart", "follow_ups"})
    shell.show(heading + result.lead + result.text, **fields, seed=entry.seed, model=entry.model)
    if not shell.as_json:
        footer = " · ".join(filter(None, [result.summary, f"seed {entry.seed}"]))
        note("\n".join([*result.notes, footer]))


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


@click.command()
@click.option("--limit", type=click.IntRange(0, 10**9), default=20, help="How many to show.")
@with_shell
async def history(shell: Shell, limit: int) -> None:
    """Show the latest generations, newest first: every server's, or one's with --guild."""
    for entry in await shell.app.log.recent(shell.guild, limit):
        assert entry.result
        heading = f"{entry.created_at} {entry.engine} {entry.prompt[:60]!r} seed {entry.seed}"
        fields = entry.model_dump(exclude={"result", "refusal", "asked"})
        body = entry.result.lead[-60:] + entry.result.text
        # Other people typed this, and it must not be able to steer the operator's terminal.
        harmless = "".join(c if c.isprintable() or c == "\n" else " " for c in body)
        shell.show(f"{heading}\n{harmless}\n", text=entry.result.text, **fields)
