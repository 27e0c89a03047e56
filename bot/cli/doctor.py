"""The `doctor` subcommand: checking an installation, without the network unless it is asked to."""

import asyncio
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from inkwright.bot.cli.context import config_option, open_app
from inkwright.bot.cli.output import json_option, show
from inkwright.bot.cli.ownership import require_one_owner
from inkwright.bot.cli.running import token_from_environment
from inkwright.bot.store.models import StoredModels
from inkwright.engines.protocol import AnyEngine, RemoteWriter, Request
from inkwright.engines.running.loading import load_model
from inkwright.engines.running.registry import (
    engine_named,
    engine_names,
    installed_engines,
    model_owners,
)
from inkwright.models.errors import InkwrightError
from inkwright.models.remote import RemoteModel, UnusableAnswer

_TOKEN = re.compile(r"[\w-]{20,}\.[\w-]{5,}\.[\w-]{25,}", re.ASCII)
_PROMPT = "The old ferryman looked at the river, and"
_LEAST_FREE_MIB = 100  # Room for one training job.


class _Report:
    def __init__(self, as_json: bool) -> None:
        self._as_json, self.problems = as_json, 0

    @contextmanager
    def checking(self, subject: str) -> Iterator[None]:
        problem = None
        try:
            yield
        except (InkwrightError, OSError) as error:
            problem = str(error)
            self.problems += 1
        line = f"FAIL {subject}: {problem}" if problem else f"ok   {subject}"
        show(self._as_json, line, subject=subject, problem=problem)


@click.command()
@config_option
@click.option("--online", is_flag=True, help="Also have each [models.NAME] write a few words.")
@json_option
def doctor(config: Path | None, online: bool, as_json: bool) -> None:
    """Check the config, the data folder, the models and the token's format, offline."""
    report = _Report(as_json)
    asyncio.run(_examine(config, online, report))
    with report.checking("token format"):
        if not _TOKEN.fullmatch(token_from_environment()):
            raise InkwrightError(
                "DISCORD_TOKEN should be three parts with dots between, without quotes or 'Bot':"
                " copy it from the portal's Bot page, not from OAuth2."
            )
    if report.problems:
        raise InkwrightError(f"Problems found: {report.problems}.")


async def _examine(config: Path | None, online: bool, report: _Report) -> None:
    engines, app = installed_engines(), None
    for name in engine_names():
        with report.checking(f"engine {name} and its shipped model"):
            if name not in engines:
                raise InkwrightError("It failed to load: the cause is above.")
            if name in model_owners(engines):
                load_model(engines[name], engines[name].shipped_model)
    with report.checking("config and database"):
        app = await open_app(config, engines)
        if problems := await app.database.problems():
            raise InkwrightError(f"The database is damaged ({problems[0]}): restore a backup.")
    if app is None:
        return
    try:
        with report.checking(f"data folder {app.config.data_dir}"):
            _require_room(app.config.data_dir)
            require_one_owner(app.config.data_dir)
        for model in await StoredModels(app.database).all():
            with report.checking(f"model {model.version} of server {model.guild_id}"):
                load_model(engine_named(engines, model.engine), app.models.folder / model.version)
        for remote in app.models.remote.values():
            with report.checking(f"model {remote.name}" + ("" if online else ", not contacted")):
                remote.authorization()
                for engine in app.models.remote_writers() if online else []:
                    await asyncio.to_thread(_try_remote, engine, remote)
    finally:
        await app.close()


def _try_remote(engine: AnyEngine, remote: RemoteModel) -> None:
    assert isinstance(engine, RemoteWriter)

    def write(seed: int) -> None:
        deadline = time.perf_counter() + remote.endpoint.timeout_seconds
        engine.generate_remotely(remote, Request(engine.options(text=_PROMPT), seed, deadline))

    try:
        write(seed=0)
    except UnusableAnswer:  # A sound model has such a moment now and then.
        write(seed=100)


def _require_room(folder: Path) -> None:
    tempfile.TemporaryFile(dir=folder).close()
    if shutil.disk_usage(folder).free < _LEAST_FREE_MIB << 20:
        raise InkwrightError(f"Its disk has under {_LEAST_FREE_MIB} MiB free.")
