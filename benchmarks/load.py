"""A real `inkwright run` under load, through the tests' loopback stand-in. Run nothing else.

python benchmarks/load.py [burst flood memory log]
"""

import asyncio
import os
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import chdir, closing
from pathlib import Path

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "tests/support"))

from corpora import frontier_poems, titled
from loopback import Discord, button_id

SERVERS = 50
_EPHEMERAL = 64


def slash(name, **options):
    return lambda discord, replies, **who: discord.slash(name, **options, **who)


def press(label, under):
    def send(discord, replies, **who):
        message = replies[who["guild"], under]
        return discord.press(button_id(message, label), message, **who)

    return send


def add_line(discord, replies, **who):
    message = replies[who["guild"], STORY]
    box = button_id(message, "Add my line").replace(":line:", ":addline:")
    return discord.submit(box, message, line="Then the bell rang twice.", **who)


POEM, STORY = slash("poem", text="雪"), slash("continue", text="The ferryman was late.")
MIX = [
    POEM,
    slash("poem", text="a farewell by the river", form="五律", private=True),
    slash("poem", text="秋夜", form="浣溪沙"),
    slash("couplet", text="春风得意马蹄疾"),
    slash("check", text="白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"),
    press("Picture", under=POEM),
    STORY,
    slash("continue", text="The airlock would not open.", genre="scifi"),
    press("Go on", under=STORY),
    add_line,
]


def sql(statement):
    with closing(sqlite3.connect("data/inkwright.db")) as database, database:
        return database.execute(statement).fetchall()


def lags():
    return np.array(Path("lag").read_text().split(), float)


class Members:
    def __init__(self, discord):
        self.discord, self._replies = discord, {}

    async def ask(self, request, guild=1, user=10):
        """Returns the seconds until the acknowledgement and until the answer, and its kind."""
        discord = self.discord
        token = await request(discord, self._replies, guild=guild, user=user)
        message = self._replies[guild, request] = await discord.message(token, seconds=900)
        is_refusal = message.get("flags", 0) & _EPHEMERAL and not message.get("components")
        kind = message["content"][:60] if is_refusal else "answered"
        heard, asked = discord.heard_at[token], discord.asked_at[token]
        return heard[0] - asked, heard[-1] - asked, kind

    async def prepare(self, servers):
        """A poem and a story in each server, whose buttons the mix presses."""
        for guild in range(1, servers + 1):
            for request in (POEM, STORY):
                await self.ask(request, guild)


async def burst(members, process):
    await members.prepare(SERVERS)
    corpus = "poems.txt", titled(frontier_poems(5000)).encode()
    job = await members.discord.slash(
        "retrain", engine="poem", corpus=corpus, preset="default", minutes=10.0
    )
    await members.discord.message(job, "left at most")
    seen = len(lags())
    # One server's commands all arrive before the next one's, which is the hardest on fairness.
    requests = (
        members.ask(request, guild, user=100 * guild + user)
        for guild in range(1, SERVERS + 1)
        for user, request in enumerate(MIX)
    )
    acknowledged, answered, kinds = zip(*await asyncio.gather(*requests), strict=True)
    lag, by_server = lags()[seen:], np.reshape(answered, (SERVERS, -1))
    print(f"{len(kinds)} requests from {SERVERS} servers during a retrain: {dict(Counter(kinds))}")
    print(f"  at worst acknowledged in {max(acknowledged):.2f} s, done in {max(answered):.1f} s")
    means = by_server.mean(axis=1)
    print(f"  every server had an answer within {by_server.min(axis=1).max():.1f} s;", end="")
    print(f" their mean waits were {means.min():.1f} to {means.max():.1f} s")
    print(f"  loop lag: {1000 * np.quantile(lag, 0.99):.0f} ms at the 99th percentile,", end="")
    print(f" {1000 * lag.max():.0f} ms at worst")


async def flood(members, process):
    flooding = asyncio.gather(*(members.ask(POEM) for _ in range(300)))
    await asyncio.sleep(0.5)
    others = [await members.ask(POEM, guild) for guild in range(2, 7)]
    print(f"While one server asks for 300, others wait {max(o[1] for o in others):.2f} s at most")
    print(f"  and that server gets: {dict(Counter(kind for *_, kind in await flooding))}")


async def memory(members, process):
    async def stream(requests):
        started = time.perf_counter()

        async def member(share):
            return [(await members.ask(request, share + 1))[2] for request in requests[share::4]]

        answers = await asyncio.gather(*map(member, range(4)))
        return sum(kinds.count("answered") for kinds in answers), time.perf_counter() - started

    await members.prepare(4)
    for name, request, count in (("七绝", POEM, 200), ("Continuations", STORY, 400)):
        written, seconds = await stream([request] * count)
        print(f"{name} a second, on two workers: {written / seconds:.1f}")
    short = slash("continue", text="It rained.", words=10)
    (before,), replies, sizes = sql("SELECT count(result) FROM generations")[0], 0, []
    for _ in range(10):
        replies += (await stream(MIX * 20 + [short] * 800))[0]
        sizes.append(round(psutil.Process(process.pid).memory_info().rss / 1e6))
    rows = sql("SELECT count(result) FROM generations")[0][0] - before
    print(f"{replies:,} replies, 200 of them pictures, and {rows:,} rows")
    print(f"  MB after each thousand: {sizes}")


async def log(members, process):
    await asyncio.to_thread(
        sql,
        """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000)
        INSERT INTO generations (created_at, guild_id, user_id, engine, prompt, options, asked,
            seed, milliseconds, result)
        SELECT strftime('%Y-%m-%dT%H:%M:%SZ', 'now', (5 * i - 5000000) || ' seconds'), 1, i % 20,
            iif(i % 3, 'poem', 'continue'), '春', '{}', '[]', i, 50,
            json_object('text', hex(randomblob(50))) FROM n""",
    )
    for command in ("history", "stats"):
        seconds = [(await members.ask(slash(command)))[1] for _ in range(20)]
        median, worst = 1000 * np.median(seconds), 1000 * max(seconds)
        print(f"/{command} on one server's million rows: {median:.0f} ms, at worst {worst:.0f} ms")


async def main():
    sections = {section.__name__: section for section in (burst, flood, memory, log)}
    os.environ.update(INKWRIGHT_DATA_DIR="data", LOOPBACK_LAG_FILE="lag")
    for name in sys.argv[1:] or sections:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            async with Discord().serving() as discord, discord.bot() as process:
                members = Members(discord)
                await members.prepare(1)
                await sections[name](members, process)


if __name__ == "__main__":
    asyncio.run(main())
