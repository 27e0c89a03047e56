"""A stand-in for Discord on 127.0.0.1, and a launcher that points the real bot at it.

Run as a script, this is `inkwright` with the stand-in's port as its first argument.
"""

import asyncio
import itertools
import json
import os
import runpy
import sys
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from functools import partialmethod
from pathlib import Path

from aiohttp import web

TOKEN = "right-token"
USER = {"id": "10", "username": "someone", "discriminator": "0", "avatar": None}
MANAGE_GUILD, ATTACH_FILES = 1 << 5, 1 << 15
APPLICATION = {
    "id": "2",
    "name": "Inkwright",
    "description": "",
    "icon": None,
    "verify_key": "",
    "bot_public": True,
    "bot_require_code_grant": False,
    "owner": USER,
}


def respond(data, status=200, **headers):
    # discord.py wants this content type exactly, with no charset.
    body = json.dumps(data).encode()
    return web.Response(body=body, status=status, content_type="application/json", headers=headers)


def button_id(message, label):
    controls = (control for row in message["components"] for control in row["components"])
    return next(control["custom_id"] for control in controls if control.get("label") == label)


class Discord:
    def __init__(self):
        self.ready = asyncio.Event()
        self.synced = []
        self.logins = []  # The payload of each identify and resume.
        self.messages = defaultdict(list)  # By token or channel id: every send and edit.
        self.asked_at, self.heard_at = {}, defaultdict(list)  # By token.
        self.failures = []  # (status, Discord's error code), for the next replies in turn.
        self.gateway_failures = 0  # How many of the next connections it refuses.
        self.login_limit = {"total": 1000, "remaining": 1000, "reset_after": 0}
        self._changed = defaultdict(asyncio.Event)
        self._sockets = {}  # By shard.
        self._files = {}
        self._numbers = itertools.count(1)

    @asynccontextmanager
    async def serving(self):
        app = web.Application(client_max_size=32 << 20)
        app.router.add_get("/gateway", self._gateway)
        app.router.add_get("/files/{name}", self._file)
        app.router.add_route("*", "/api/{path:.*}", self._api)
        runner = web.AppRunner(app, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.port = runner.addresses[0][1]
        try:
            yield self
        finally:
            await runner.cleanup()

    @asynccontextmanager
    async def bot(self, token=TOKEN, script=None, connects=True):
        """`inkwright run`, or a host bot's `script`."""
        self.ready.clear()
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", __file__, str(self.port), script or "run"),
            env=os.environ | {"DISCORD_TOKEN": token},
            stderr=asyncio.subprocess.PIPE,
        )
        try:
            if connects and token == TOKEN:
                waits = [asyncio.create_task(w) for w in (self.ready.wait(), process.wait())]
                await asyncio.wait(waits, timeout=60, return_when=asyncio.FIRST_COMPLETED)
                for wait in waits:
                    wait.cancel()
                assert process.returncode is None, (await process.stderr.read()).decode()
            yield process
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()

    async def slash(self, name, guild=1, user=10, **values):
        """Run a command as an admin. A (name, bytes) value is an attachment."""
        options, attachments = [], {}
        for option, value in values.items():
            kind = {str: 3, int: 4, bool: 5, float: 10, tuple: 11}[type(value)]
            if isinstance(value, tuple):
                filename, self._files[filename] = value
                url, value = f"http://127.0.0.1:{self.port}/files/{filename}", "7"
                size = len(self._files[filename])
                attachments[value] = {
                    "id": 7,
                    "filename": filename,
                    "size": size,
                    "url": url,
                    "proxy_url": url,
                }
            options.append({"name": option, "type": kind, "value": value})
        data = {"id": "5", "name": name, "type": 1, "options": options}
        return await self._interact(
            2, data | {"resolved": {"attachments": attachments}}, guild, user
        )

    async def suggestions(self, command, option, typed, guild=1):
        """What autocomplete offers."""
        focused = {"name": option, "type": 3, "value": typed, "focused": True}
        data = {"id": "5", "name": command, "type": 1, "options": [focused]}
        token = await self._interact(4, data, guild, 10)
        async with asyncio.timeout(120):
            await self._changed[token].wait()
        return self.messages[token][0]["choices"]

    async def press(self, custom_id, message, guild=1, user=10):
        data = {"custom_id": custom_id, "component_type": 2}
        return await self._interact(3, data, guild, user, message=self._message(message))

    async def submit(self, custom_id, message, guild=1, user=10, **typed):
        """Fill in the box that a button under `message` opened."""
        inputs = [{"type": 4, "custom_id": name, "value": text} for name, text in typed.items()]
        labels = [{"type": 18, "component": each} for each in inputs]
        data = {"custom_id": custom_id, "components": labels}
        return await self._interact(5, data, guild, user, message=self._message(message))

    async def message(self, where, containing="", seconds=120):
        """The first message sent to an interaction or a channel that has the given text."""
        async with asyncio.timeout(seconds):
            while True:
                for payload in self.messages[where]:
                    embedded = [each.get("description", "") for each in payload.get("embeds") or ()]
                    text = "".join([payload.get("content") or "", *embedded])
                    if (text or payload.get("attachments")) and containing in text:
                        return payload
                self._changed[where].clear()
                await self._changed[where].wait()

    async def _interact(self, kind, data, guild, user, **extra):
        number = next(self._numbers)
        snowflake = (int(time.time() * 1000) - 1420070400000 << 22) + number
        member = {
            "user": USER | {"id": str(user)},
            "roles": [],
            "flags": 0,
            "permissions": str(MANAGE_GUILD),
        }
        channel = {"id": str(100 + guild), "type": 0, "name": "general", "position": 0}
        interaction = dict(
            id=str(snowflake),
            application_id="2",
            type=kind,
            token=f"token{number}",
            version=1,
            guild_id=str(guild),
            channel=channel,
            member=member,
            data=data,
            app_permissions=str(ATTACH_FILES),
            attachment_size_limit=10 << 20,
            **extra,
        )
        self.asked_at[interaction["token"]] = time.perf_counter()
        shard = (guild >> 22) % len(self._sockets)
        await self._dispatch(self._sockets[shard], "INTERACTION_CREATE", interaction)
        return interaction["token"]

    async def disconnect(self, code):
        self.ready.clear()
        await self._sockets[0].close(code=code)

    async def _dispatch(self, socket, event, data):
        await socket.send_json({"op": 0, "t": event, "s": next(self._numbers), "d": data})

    async def _gateway(self, request):
        if self.gateway_failures:
            self.gateway_failures -= 1
            return web.Response(status=503)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        async for frame in socket:
            if frame.json()["op"] == 1:
                await socket.send_json({"op": 11})
            elif frame.json()["op"] == 6:
                self.logins.append(frame.json())
                self._sockets[0] = socket
                await self._dispatch(socket, "RESUMED", {})
                self.ready.set()
            elif frame.json()["op"] == 2:
                self.logins.append(frame.json())
                shard, shards = frame.json()["d"].get("shard", (0, 1))
                self._sockets[shard] = socket
                resume = f"ws://127.0.0.1:{self.port}/gateway"
                ready = {
                    "user": USER,
                    "guilds": [],
                    "session_id": "s",
                    "resume_gateway_url": resume,
                    "shard": [shard, shards],
                }
                await self._dispatch(socket, "READY", ready)
                if len(self._sockets) == shards:
                    self.ready.set()
        return socket

    async def _file(self, request):
        return web.Response(body=self._files[request.match_info["name"]])

    async def _api(self, request):
        path = request.match_info["path"].split("/")
        if path[0] == "users":
            is_right = request.headers["Authorization"] == f"Bot {TOKEN}"
            return respond(USER) if is_right else respond({"message": "Unauthorized"}, 401)
        if path[-1] == "@me":
            return respond(APPLICATION)
        if path == ["gateway", "bot"]:
            url = f"ws://127.0.0.1:{self.port}/gateway"
            return respond({"url": url, "shards": 2, "session_start_limit": self.login_limit})
        if path[-1] == "commands":
            self.synced.append(await request.json())
            return respond([])
        if request.content_type == "multipart/form-data":
            payload = json.loads((await request.post())["payload_json"])
        else:
            payload = await request.json() if request.can_read_body else {}
        payload = payload.get("data", payload)
        if self.failures:
            status, code = self.failures.pop(0)
            return respond({"code": code, "message": "", "retry_after": 0.05}, status, Via="1.1")
        where = path[1] if path[0] == "channels" else path[2]
        self.messages[where].append(payload)
        self.heard_at[where].append(time.perf_counter())
        self._changed[where].set()
        if path[-1] == "callback":
            return respond({"interaction": {"id": path[1], "type": 2}})
        return respond(self._message(payload))

    def _message(self, payload):
        fixed = {
            "id": "9",
            "channel_id": "101",
            "author": USER,
            "type": 0,
            "edited_timestamp": None,
        }
        return {"content": ""} | payload | fixed | {"attachments": []}


def record_lag(path):
    """Have the bot write down how late its event loop is, a hundred times a second."""
    from discord import Client

    file = Path(path).open("w", buffering=1)  # noqa: SIM115

    async def watch():
        while True:
            started = time.perf_counter()
            await asyncio.sleep(0.01)
            print(time.perf_counter() - started - 0.01, file=file)

    async def connect(client, original=Client.connect, **options):
        client.lag_watcher = asyncio.create_task(watch())
        await original(client, **options)

    Client.connect = connect


def launch():
    import discord
    import yarl

    from inkwright.__main__ import main

    address = f"127.0.0.1:{sys.argv.pop(1)}"
    discord.http.Route.BASE = f"http://{address}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{address}/gateway")
    # The stand-in has no servers to wait for, and no limit on how fast shards may log in.
    discord.Client.__init__ = partialmethod(discord.Client.__init__, guild_ready_timeout=0.05)
    discord.Client.before_identify_hook = lambda *arguments, **options: asyncio.sleep(0)
    if path := os.environ.get("LOOPBACK_LAG_FILE"):
        record_lag(path)
    if sys.argv[1] == "run":
        main()
    else:
        sys.path.insert(0, str(Path(sys.argv[1]).parent))
        runpy.run_path(sys.argv[1], run_name="__main__")


if __name__ == "__main__":
    launch()
