"""What both interfaces say about the models that a server can choose among, as plain text."""

from urllib.parse import urlsplit

from inkwright.bot.app import App
from inkwright.bot.config import SHIPPED
from inkwright.bot.reports import model_line
from inkwright.engines.running.registry import model_owners
from inkwright.language import say
from inkwright.models.remote import RemoteModel

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


async def serving(app: App, guild_id: int, engine: str) -> str:
    version = await app.models.active(guild_id, engine)
    labels = {model.version: model.label for model in await app.models.versions(guild_id)}
    if version in labels or version in app.models.remote:
        shown = labels.get(version, version)
    else:
        shown = say("the shipped model") if version == SHIPPED else say("the default model")
    text = say("{engine} uses {model}.", engine=engine, model=shown)
    remote = await app.models.active_remote(guild_id, engine)
    return f"{text} {_destination(remote)}" if remote else text


async def model_list(app: App, guild_id: int) -> str:
    active = [await serving(app, guild_id, engine) for engine in model_owners(app.engines)]
    larger = map(_remote_line, app.models.remote.values())
    models = [model_line(model) for model in reversed(await app.models.versions(guild_id))]
    return "\n".join(
        [*active, "", *larger, *(models or [say("No model has been trained here yet.")])]
    )


async def model_info(app: App, guild_id: int, version: str) -> str:
    if remote := app.models.remote.get(version):
        return f"{_remote_line(remote)} {_destination(remote)}"
    model = await app.models.find(guild_id, version)
    manifest = await app.models.manifest(model.version)
    is_active = model.version == await app.models.active(guild_id, model.engine)
    origin = (
        say("Fine-tuned from {base}", base=manifest.base)
        if manifest.base
        else say("Trained from scratch")
    )
    details = say(
        "{origin}; corpus SHA-256 {digest}; {size:.1f} MiB; {state}.",
        origin=origin,
        digest=manifest.corpus_sha256[:12],
        size=model.bytes / 2**20,
        state=say("active") if is_active else say("not active"),
    )
    return f"{model_line(model)}\n{details}"


async def where_prompts_go(app: App, guild_id: int) -> list[str]:
    """A sentence for each of this server's commands that a larger model answers."""
    return [
        say("/{engine} uses {model}.", engine=engine, model=remote.name)
        + f" {_destination(remote)}"
        for engine in app.engines
        if app.models.remote and (remote := await app.models.active_remote(guild_id, engine))
    ]


def _remote_line(remote: RemoteModel) -> str:
    return say(
        "{name}, a larger model that the bot's operator has set up ({model}).",
        name=remote.name,
        model=remote.endpoint.model,
    )


def _destination(remote: RemoteModel) -> str:
    host = urlsplit(remote.endpoint.url).hostname
    if host in _THIS_MACHINE:
        return say("Prompts for it go to another program on the bot's own machine.")
    return say("Prompts for it are sent to {host}.", host=host)
