"""The `model` subcommands."""

import click

from inkwright.bot import model_reports, reports
from inkwright.bot.cli.context import Cli, with_app
from inkwright.models.remote import RemoteModel


@click.group()
def model() -> None:
    """See and choose among trained models."""


@model.command("list")
@with_app
async def list_models(cli: Cli) -> None:
    """Show what is in use, and every trained version."""
    models = cli.app.models
    if not cli.as_json:
        click.echo(await model_reports.model_list(cli.app, cli.guild_id))
        return
    for stored in await models.versions(cli.guild_id):
        is_active = stored.version == await models.active(cli.guild_id, stored.engine)
        cli.show("", **stored.model_dump(), active=is_active)
    for remote in models.remote.values():
        for engine in models.remote_writers():
            is_active = remote.name == await models.active(cli.guild_id, engine.name)
            cli.show("", **_about(remote), engine=engine.name, active=is_active)


@model.command()
@click.argument("version")
@with_app
async def info(cli: Cli, version: str) -> None:
    """Show where a version came from, and how it scored."""
    readable = await model_reports.model_info(cli.app, cli.guild_id, version)
    models = cli.app.models
    if version in models.remote:
        cli.show(readable, **_about(models.remote[version]))
    else:
        stored = await models.find(cli.guild_id, version)
        cli.show(readable, **(await models.manifest(stored.version)).model_dump())


@model.command()
@click.argument("version")
@click.option("--engine", help="Needed only when VERSION is shipped.")
@with_app
async def use(cli: Cli, version: str, engine: str | None) -> None:
    """Make a version, or a larger model from the config file, the active one."""
    await _show_active(cli, await cli.app.models.use(cli.guild_id, version, engine))


@model.command()
@click.argument("engine")
@with_app
async def rollback(cli: Cli, engine: str) -> None:
    """Go back to the model that was active before."""
    await cli.app.models.rollback(cli.guild_id, engine)
    await _show_active(cli, engine)


@model.command()
@click.argument("engine")
@with_app
async def reset(cli: Cli, engine: str) -> None:
    """Go back to the default model. Trained versions are kept."""
    await cli.app.models.reset(cli.guild_id, engine)
    await _show_active(cli, engine)


@model.command()
@click.argument("version")
@with_app
async def delete(cli: Cli, version: str) -> None:
    """Delete a version that is not in use."""
    await cli.app.models.delete(cli.guild_id, version)
    cli.show(f"Deleted {version}.", deleted=version)


@model.command()
@with_app
async def status(cli: Cli) -> None:
    """Show how the latest training jobs are going, or how they ended.

    It shows every server's, or one's with --guild.
    """
    readable = await reports.job_status(cli.app, cli.guild)
    jobs = await cli.app.training.jobs.latest(cli.guild)
    cli.show(readable, jobs=[job.model_dump() for job in jobs])


@model.command()
@with_app
async def cancel(cli: Cli) -> None:
    """Stop the training that is under way."""
    await cli.app.training.cancel(cli.guild_id)
    cli.show("Cancelling.", cancelled=True)


def _about(remote: RemoteModel) -> dict[str, str]:
    return {"version": remote.name, "url": remote.endpoint.url, "model": remote.endpoint.model}


async def _show_active(cli: Cli, engine: str) -> None:
    readable = await model_reports.serving(cli.app, cli.guild_id, engine)
    cli.show(readable, engine=engine, active=await cli.app.models.active(cli.guild_id, engine))
