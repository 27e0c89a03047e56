"""The `model` subcommands."""

import click

from inkwright.bot import model_reports, reports
from inkwright.bot.cli.context import Shell, with_shell
from inkwright.models.remote import RemoteModel


@click.group()
def model() -> None:
    """See and choose among trained models."""


@model.command("list")
@with_shell
async def list_models(shell: Shell) -> None:
    """Show what is in use, and every trained version."""
    models = shell.app.models
    if not shell.as_json:
        click.echo(await model_reports.model_list(shell.app, shell.guild_id))
        return
    for stored in await models.versions(shell.guild_id):
        is_active = stored.version == await models.active(shell.guild_id, stored.engine)
        shell.show("", **stored.model_dump(), active=is_active)
    for remote in models.remote.values():
        for engine in models.remote_writers():
            is_active = remote.name == await models.active(shell.guild_id, engine.name)
            shell.show("", **_about(remote), engine=engine.name, active=is_active)


@model.command()
@click.argument("version")
@with_shell
async def info(shell: Shell, version: str) -> None:
    """Show where a version came from, and how it scored."""
    readable = await model_reports.model_info(shell.app, shell.guild_id, version)
    models = shell.app.models
    if version in models.remote:
        shell.show(readable, **_about(models.remote[version]))
    else:
        stored = await models.find(shell.guild_id, version)
        shell.show(readable, **(await models.manifest(stored.version)).model_dump())


@model.command()
@click.argument("version")
@click.option("--engine", help="Needed only when VERSION is shipped.")
@with_shell
async def use(shell: Shell, version: str, engine: str | None) -> None:
    """Make a version, or a larger model from the config file, the active one."""
    await _show_active(shell, await shell.app.models.use(shell.guild_id, version, engine))


@model.command()
@click.argument("engine")
@with_shell
async def rollback(shell: Shell, engine: str) -> None:
    """Go back to the model that was active before."""
    await shell.app.models.rollback(shell.guild_id, engine)
    await _show_active(shell, engine)


@model.command()
@click.argument("engine")
@with_shell
async def reset(shell: Shell, engine: str) -> None:
    """Go back to the default model. Trained versions are kept."""
    await shell.app.models.reset(shell.guild_id, engine)
    await _show_active(shell, engine)


@model.command()
@click.argument("version")
@with_shell
async def delete(shell: Shell, version: str) -> None:
    """Delete a version that is not in use."""
    await shell.app.models.delete(shell.guild_id, version)
    shell.show(f"Deleted {version}.", deleted=version)


@model.command()
@with_shell
async def status(shell: Shell) -> None:
    """Show how the latest training jobs are going, or how they ended.

    It shows every server's, or one's with --guild.
    """
    readable = await reports.job_status(shell.app, shell.guild)
    jobs = await shell.app.training.jobs.latest(shell.guild)
    shell.show(readable, jobs=[job.model_dump() for job in jobs])


@model.command()
@with_shell
async def cancel(shell: Shell) -> None:
    """Stop the training that is under way."""
    await shell.app.training.cancel(shell.guild_id)
    shell.show("Cancelling.", cancelled=True)


def _about(remote: RemoteModel) -> dict[str, str]:
    return {"version": remote.name, "url": remote.endpoint.url, "model": remote.endpoint.model}


async def _show_active(shell: Shell, engine: str) -> None:
    readable = await model_reports.serving(shell.app, shell.guild_id, engine)
    shell.show(
        readable, engine=engine, active=await shell.app.models.active(shell.guild_id, engine)
    )
