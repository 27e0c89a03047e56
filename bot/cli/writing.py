"""A subcommand for each engine."""

import asyncio
import random
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from inkwright.bot.cli.context import (
    Shell,
    as_click_option,
    model_option,
    with_shell,
)
from inkwright.bot.cli.output import note
from inkwright.bot.parameters import parameters_of, validated
from inkwright.bot.store.log import Entry
from inkwright.engines.protocol import MAX_SEED, AnyEngine, Generation, Illustrator
from inkwright.models.errors import InkwrightError


def engine_command(engine: AnyEngine) -> click.Command:
    @click.command(engine.name, help=f"{engine.description}.")
    @click.option("--count", type=click.IntRange(1, 100_000), default=1, help="How many to write.")
    @model_option
    @with_shell
    async def command(shell: Shell, count: int, model: str | None, **asked: Any) -> None:
        picture, with_pinyin = asked.pop("picture", None), asked.pop("pinyin", False)
        if (picture or with_pinyin) and not (picture and picture.suffix.lower() == ".png"):
            raise InkwrightError("Name a PNG file for the picture, as in --picture poem.png.")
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
                if picture and isinstance(engine, Illustrator):
                    path = (
                        picture.with_stem(f"{picture.stem}-{number + 1}") if count > 1 else picture
                    )
                    _save(path, engine.picture(result, with_pinyin))
        finally:
            await asyncio.gather(*writing, return_exceptions=True)

    for parameter in reversed(parameters_of(engine.options)):
        text = click.Argument(["text"], nargs=-1, required=parameter.required)
        command.params.insert(0, text if parameter.name == "text" else as_click_option(parameter))
    if isinstance(engine, Illustrator):
        file = click.Path(dir_okay=False, path_type=Path)
        command.params += [
            click.Option(["--picture"], type=file, help="Also draw it, to this new PNG file."),
            click.Option(["--pinyin"], is_flag=True, help="Put pinyin in the picture."),
        ]
    return command


def _save(path: Path, picture: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(picture)
    except OSError as error:
        raise InkwrightError(f"Cannot write to {path}: {error.strerror}.") from error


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
