"""The subcommands about stored data: `history`, `forget` and `backup`."""

from pathlib import Path

import click

from inkwright.bot.cli.context import Cli, with_app, with_stored_data
from inkwright.bot.services.backup import back_up
from inkwright.bot.services.export import csv_chunks
from inkwright.bot.store.log import Scope


@click.command()
@click.option("--limit", type=click.IntRange(0, 10**9), default=20, help="How many to show.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the whole log as CSV, refusals too.")
@with_app
async def history(cli: Cli, limit: int, as_csv: bool) -> None:
    """Show the latest generations, newest first: every server's, or one's with --guild."""
    if as_csv:
        async for chunk in csv_chunks(cli.app.log, Scope(cli.guild)):
            click.echo(chunk, nl=False)
        return
    for entry in await cli.app.log.recent(Scope(cli.guild), limit):
        assert entry.result
        heading = f"{entry.created_at} {entry.engine} {entry.prompt[:60]!r} seed {entry.seed}"
        fields = entry.model_dump(exclude={"result", "refusal", "asked"})
        body = entry.result.lead[-60:] + entry.result.text
        cli.show(f"{heading}\n{body}\n", text=entry.result.text, **fields)


@click.command()
@click.argument("user_id", type=click.IntRange(1, 2**63 - 1))
@with_stored_data
async def forget(cli: Cli, user_id: int) -> None:
    """Delete a Discord user's data in every server, as their own /forget would."""
    records = await cli.app.privacy.forget(user_id)
    cli.show(f"Records deleted: {records:,}.", records=records)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@with_stored_data
async def backup(cli: Cli, folder: Path) -> None:
    """Copy the database and the trained models to a new FOLDER. The bot may be running."""
    models = await back_up(cli.app.database, cli.app.models.folder, folder)
    cli.show(f"The backup is in {folder} (models: {models}).", folder=str(folder), models=models)
