"""A subcommand for each engine."""

import asyncio
import random
import sys
from collections import deque
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from pathlib import Path
from typing import Any

import click

from inkwright.bot.cli.context import Cli, as_click_option, model_option, with_app
from inkwright.bot.cli.output import note
from inkwright.bot.parameters import parameters_of, validated
from inkwright.bot.services.pictures import draw
from inkwright.bot.store.log import Entry
from inkwright.engines.protocol import MAX_SEED, AnyEngine, Generation, Illustrator, seed_for
from inkwright.engines.traits import heading_of, only_judges, traits_of
from inkwright.models.errors import InkwrightError

_MOST_PIPED = 1 << 16  # More than any engine takes, so that too much is refused and not cut.


def engine_command(engine: AnyEngine) -> click.Command:
    can_draw = isinstance(engine, Illustrator)
    picture_options = parameters_of(traits_of(engine).picture_options) if can_draw else []

    @click.command(engine.name, help=f"{engine.description}. A TEXT of - is standard input.")
    @model_option
    @with_app
    async def command(
        cli: Cli, /, model: str | None, count: int = 1, picture: Path | None = None, **asked: Any
    ) -> None:
        drawn = {each.name: value for each in picture_options if (value := asked.pop(each.name))}
        if (picture or drawn) and not (picture and picture.suffix.lower() == ".png"):
            raise InkwrightError("Name a PNG file for the picture, as in --picture poem.png.")
        asked["text"] = _text(asked["text"])
        async with aclosing(_results(cli, engine, asked, model, count)) as results:
            async for number, entry, result in results:
                _print(cli, engine, entry, result, separated=number > 1)
                if picture:
                    path = picture.with_stem(f"{picture.stem}-{number}") if count > 1 else picture
                    _save(path, await draw(cli.app, cli.caller, engine, result, drawn))

    own = [
        click.Argument(["text"], nargs=-1, required=parameter.required)
        if parameter.name == "text"
        else as_click_option(parameter)
        for parameter in parameters_of(engine.options)
    ]
    if not only_judges(engine):
        many = click.IntRange(1, 100_000)
        own.append(click.Option(["--count"], type=many, default=1, help="How many to write."))
    if can_draw:
        file = click.Path(dir_okay=False, path_type=Path)
        own.append(click.Option(["--picture"], type=file, help="Also draw it, to a new PNG file."))
    command.params[:0] = [*own, *map(as_click_option, picture_options)]
    return command


def _text(words: tuple[str, ...]) -> str | None:
    if words == ("-",):
        return sys.stdin.read(_MOST_PIPED).removeprefix("\ufeff").rstrip()
    return " ".join(words) if words else None


async def _results(
    cli: Cli, engine: AnyEngine, asked: dict[str, Any], model: str | None, count: int
) -> AsyncGenerator[tuple[int, Entry, Generation], None]:
    """Numbered from 1. Each is a request of its own, so that its seed alone will write it again."""
    seeds = _seeds(seed_for(validated(engine.options, asked)))
    writing: deque[asyncio.Task[tuple[Entry, Generation]]] = deque()
    try:
        for done in range(count):
            while len(writing) < min(cli.app.executor.workers, count - done):
                seeded = asked if only_judges(engine) else asked | {"seed": next(seeds)}
                request = cli.app.writer.write(cli.caller, engine, seeded, model)
                writing.append(asyncio.create_task(request))
            yield done + 1, *await writing.popleft()
    finally:
        await asyncio.gather(*writing, return_exceptions=True)


def _save(path: Path, picture: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(picture)
    except OSError as error:
        raise InkwrightError(f"Cannot write to {path}: {error.strerror}.") from error


def _seeds(first: int) -> Iterator[int]:
    """Not consecutive, or runs with neighbouring seeds would be nearly the same run."""
    rng = random.Random(first)
    yield first
    while True:
        yield rng.randrange(MAX_SEED)


def _print(cli: Cli, engine: AnyEngine, entry: Entry, result: Generation, separated: bool) -> None:
    fields = result.model_dump(exclude={"chart", "follow_ups", "details"})
    own, footer = {"seed": entry.seed}, [result.summary, f"seed {entry.seed}"]
    if only_judges(engine):
        own, footer = result.details, [result.summary]
    lines = filter(None, [heading_of(engine, result), result.lead + result.text])
    cli.show("\n" * separated + "\n".join(lines), **fields | own | {"model": entry.model})
    if not cli.as_json:
        for line in filter(None, [*result.notes, " · ".join(filter(None, footer))]):
            note(line)
