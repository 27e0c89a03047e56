"""A stand-in for Discord on 127.0.0.1, and a launcher that points the real bot at it.

Run as a script, this is `inkwright` with the stand-in's port as its first argument.
"""

import asyncio
import itertools
import json
import os
import sys
import time
from contextlib import asynccontextmanager

from aiohttp import web

TOKEN = "right-token"
USER = {"id": "10", "username": "someone", "discriminator": "0", "avatar": None}
MANAGE_GUILD = 1 << 5


def respond(data, status=200):
    # discord.py wants this content type exactly, with no charset.
    body = json.dumps(data).encode()
    return web.Response(body=body, status=status, content_type="application/json")


class Discord:
    def __init__(self):
        self.ready = asyncio.Event()
        self.synced = []
        self.messages = []  # (token or channel id, payload), for every send and edit
        self._changed = asyncio.Condition()
        self._files = {}
        self._numbers = itertools.count(1)

    @asynccontextmanager
    async def serving(self):
        app = web.Application()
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
    async def bot(self, token=TOKEN):
        self.ready.clear()
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", __file__, str(self.port), "run"),
            env=os.environ | {"DISCORD_TOKEN": token},
            stderr=asyncio.subprocess.PIPE,
        )
        try:
            if token == TOKEN:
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

    async def slash(self, name, guild=1, **values):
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
        return await self._interact(2, data | {"resolved": {"attachments": attachments}}, guild)

    async def press(self, custom_id, message, guild=1):
        data = {"custom_id": custom_id, "component_type": 2}
        return await self._interact(3, data, guild, message=self._message(message))

    async def message(self, where, containing="", seconds=120):
        """The first message sent to an interaction or a channel that has the given text."""

        def found():
            sent = (payload for to, payload in self.messages if to == where)
            return next((p for p in sent if p.get("content") and containing in p["content"]), None)

        async with self._changed:
            return await asyncio.wait_for(self._changed.wait_for(found), seconds)

    async def _interact(self, kind, data, guild, **extra):
        number = next(self._numbers)
        snowflake = (int(time.time() * 1000) - 1420070400000 << 22) + number
        member = {"user": USER, "roles": [], "flags": 0, "permissions": str(MANAGE_GUILD)}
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
            attachment_size_limit=10 << 20,
            **extra,
        )
        await self._dispatch("INTERACTION_CREATE", interaction)
        return interaction["token"]

    async def _dispatch(self, event, data):
        await self._socket.send_json({"op": 0, "t": event, "s": next(self._numbers), "d": data})

    async def _gateway(self, request):
        self._socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        async for frame in socket:
            if frame.json()["op"] == 1:
                await socket.send_json({"op": 11})
            elif frame.json()["op"] == 2:
                resume = f"ws://127.0.0.1:{self.port}/gateway"
                ready = {
                    "user": USER,
                    "guilds": [],
                    "session_id": "s",
                    "resume_gateway_url": resume,
                }
                await self._dispatch("READY", ready)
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
            about = {
                "id": "2",
                "name": "Inkwright",
                "description": "",
                "icon": None,
                "verify_key": "",
            }
            return respond(
                about | {"bot_public": True, "bot_require_code_grant": False, "owner": USER}
            )
        if path[-1] == "commands":
            self.synced.append(await request.json())
            return respond([])
        if request.content_type == "multipart/form-data":
            payload = json.loads((await request.post())["payload_json"])
        else:
            payload = await request.json() if request.can_read_body else {}
        payload = payload.get("data", payload)
        async with self._changed:
            self.messages.append((path[1] if path[0] == "channels" else path[2], payload))
            self._changed.notify_all()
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


if __name__ == "__main__":
    import discord
    import yarl

    from inkwright.__main__ import main

    address = f"127.0.0.1:{sys.argv.pop(1)}"
    discord.http.Route.BASE = f"http://{address}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{address}/gateway")
    main()
