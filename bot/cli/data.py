"""The subcommands about stored data: `history`, `forget` and `backup`."""

from pathlib import Path

import click

from inkwright.bot.cli.context import Shell, with_shell, with_stored_data
from inkwright.bot.services.backup import back_up
from inkwright.bot.services.export import csv_chunks
from inkwright.bot.store.log import Scope


@click.command()
@click.option("--limit", type=click.IntRange(0, 10**9), default=20, help="How many to show.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the whole log as CSV, refusals too.")
@with_shell
async def history(shell: Shell, limit: int, as_csv: bool) -> None:
    """Show the latest generations, newest first: every server's, or one's with --guild."""
    if as_csv:
        async for chunk in csv_chunks(shell.app.log, Scope(shell.guild)):
            click.echo(chunk, nl=False)
        return
    for entry in await shell.app.log.recent(Scope(shell.guild), limit):
        assert entry.result
        heading = f"{entry.created_at} {entry.engine} {entry.prompt[:60]!r} seed {entry.seed}"
        fields = entry.model_dump(exclude={"result", "refusal", "asked"})
        body = entry.result.lead[-60:] + entry.result.text
        shell.show(f"{heading}\n{body}\n", text=entry.result.text, **fields)


@click.command()
@click.argument("user_id", type=click.IntRange(1, 2**63 - 1))
@with_stored_data
async def forget(shell: Shell, user_id: int) -> None:
    """Delete a Discord user's data in every server, as their own /forget would."""
    records = await shell.app.privacy.forget(user_id)
    shell.show(f"Records deleted: {records:,}.", records=records)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@with_stored_data
async def backup(shell: Shell, folder: Path) -> None:
    """Copy the database and the trained models to a new FOLDER. The bot may be running."""
    models = await back_up(shell.app.database, shell.app.models.folder, folder)
    shell.show(f"The backup is in {folder} (models: {models}).", folder=str(folder), models=models)
