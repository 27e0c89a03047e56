"""The `train` and `eval` subcommands."""

from pathlib import Path
from typing import Any, get_args

import click

from inkwright.bot import reports
from inkwright.bot.cli.context import Cli, as_click_option, model_option, with_app
from inkwright.bot.cli.output import note
from inkwright.bot.cli.ownership import require_own
from inkwright.bot.parameters import parameters_of, validated
from inkwright.bot.services.training import TrainingRequest
from inkwright.engines.corpus.files import read_sources
from inkwright.engines.corpus.layouts import Layout
from inkwright.engines.running.registry import as_learner, engine_named
from inkwright.engines.training.job import TrainingOptions

_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)


@click.command(params=[as_click_option(parameter) for parameter in parameters_of(TrainingOptions)])
@click.argument("engine")
@click.argument("files", nargs=-1, required=True, type=_FILE)
@click.option("--resume", is_flag=True, help="Go on with an interrupted run on the same corpus.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write the model here, and activate nothing.",
)
@with_app
async def train(
    cli: Cli,
    engine: str,
    files: tuple[Path, ...],
    resume: bool,
    output: Path | None,
    **options: Any,
) -> None:
    """Teach ENGINE the text in FILES. If the result scores better, it becomes the active model."""
    from inkwright.bot.cli.progress import ProgressBar  # rich is slow to import.

    require_own(cli.app.config.data_dir)
    request = TrainingRequest(
        caller=cli.caller,
        engine=engine_named(cli.app.engines, engine),
        options=validated(TrainingOptions, options),
        files=list(files),
        resume=resume,
        output=output,
    )
    with ProgressBar() as bar:
        status = await cli.app.training.train(request, bar.watch)
    assert status.found
    fields = status.found.model_dump(exclude={"kind"}) | {"activated": status.activated}
    readable = status.outcome
    if trained := status.trained:
        note(f"Before:\n{trained.sample_before}\nAfter:\n{trained.sample_after}")
        readable = (
            f"{readable}\n{reports.gain(trained.before, trained.after)} {reports.scores(trained)}"
        )
        fields |= trained.model_dump(include={"measure", "before", "after"})
        fields |= {
            "version": status.version,
            "name": request.options.name,
            "folder": str(status.folder),
        }
    cli.show(readable, **fields)


@click.command("eval")
@click.argument("name", metavar="ENGINE")
@click.argument("file", type=_FILE)
@click.option("--field", help="The column or field with the text, if that is unclear.")
@click.option("--layout", type=click.Choice(get_args(Layout)), help="As for train.")
@model_option
@with_app
async def evaluate(
    cli: Cli, name: str, file: Path, field: str | None, layout: Layout | None, model: str | None
) -> None:
    """Score ENGINE's model on FILE. Lower is better."""
    app = cli.app
    engine = engine_named(app.engines, name)
    learner = as_learner(engine)
    folders = await app.models.folders(cli.guild_id, engine, model)
    _, (version, loaded) = await app.models.load(engine, folders[:1])
    score = await app.executor.run(
        lambda: learner.evaluate(loaded, read_sources([file], layout=layout), field)
    )
    readable = f"{learner.measure.replace('_', ' ')} {reports.figure(score)} ({version})"
    cli.show(readable, **{learner.measure: score}, model=version)
