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
from loopback import Discord

POEM, STORY = ("poem", {"text": "雪"}), ("continue", {"text": "The ferryman was late."})


def sql(statement):
    with closing(sqlite3.connect("data/inkwright.db")) as database, database:
        return database.execute(statement).fetchall()


def lags():
    return np.array(Path("lag").read_text().split(), float)


async def ask(discord, request, **who):
    """Returns the seconds until the acknowledgement and until the answer, and its kind."""
    token = await discord.slash(request[0], **request[1], **who)
    content = (await discord.message(token))["content"]
    kind = "written" if "seed" in content else "busy" if "busy" in content else content[:40]
    heard, asked = discord.heard_at[token], discord.asked_at[token]
    return heard[0] - asked, heard[-1] - asked, kind


async def burst(discord, process):
    corpus = "poems.txt", titled(frontier_poems(5000)).encode()
    job = await discord.slash(
        "retrain", engine="poem", corpus=corpus, preset="default", minutes=5.0
    )
    await discord.message(job, "left at most")
    seen = len(lags())
    requests = (
        ask(discord, (POEM, STORY)[n // 50 % 2], guild=n % 50 + 1, user=n) for n in range(500)
    )
    acknowledged, answered, kinds = zip(*await asyncio.gather(*requests), strict=True)
    lag = lags()[seen:]
    served = Counter(n % 50 for n, kind in enumerate(kinds) if kind == "written")
    print(f"500 commands from 50 servers during a retrain: {dict(Counter(kinds))}")
    print(f"  at worst acknowledged in {max(acknowledged):.2f} s, done in {max(answered):.1f} s")
    print(
        f"  each server got {min(served[n] for n in range(50))} to {max(served.values())} results"
    )
    print(f"  loop lag: {1000 * np.quantile(lag, 0.99):.0f} ms at the 99th percentile,", end="")
    print(f" {1000 * lag.max():.0f} ms at worst")


async def flood(discord, process):
    flooding = asyncio.gather(*(ask(discord, POEM, guild=1) for _ in range(300)))
    await asyncio.sleep(0.5)
    others = [await ask(discord, POEM, guild=guild) for guild in range(2, 7)]
    print(f"While one server asks for 300, others wait {max(o[1] for o in others):.2f} s at most")
    await flooding


async def memory(discord, process):
    async def stream(requests):
        started = time.perf_counter()

        async def member(share):
            return [
                (await ask(discord, request, guild=share + 1))[2] for request in requests[share::4]
            ]

        answers = await asyncio.gather(*map(member, range(4)))
        return sum(kinds.count("written") for kinds in answers), time.perf_counter() - started

    for name, request, count in (("七绝", POEM, 200), ("Continuations", STORY, 400)):
        written, seconds = await stream([request] * count)
        print(f"{name} a second, on two workers: {written / seconds:.1f}")
    short = "continue", {"text": "It rained.", "words": 10}
    (before,), replies, sizes = sql("SELECT count(result) FROM generations")[0], 0, []
    for _ in range(10):
        replies += (await stream([POEM] * 50 + [STORY] * 100 + [short] * 850))[0]
        sizes.append(round(psutil.Process(process.pid).memory_info().rss / 1e6))
    rows = sql("SELECT count(result) FROM generations")[0][0] - before
    print(f"{replies:,} replies and {rows:,} rows; MB after each thousand: {sizes}")


async def log(discord, process):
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
        seconds = [(await ask(discord, (command, {})))[1] for _ in range(20)]
        median, worst = 1000 * np.median(seconds), 1000 * max(seconds)
        print(f"/{command} on one server's million rows: {median:.0f} ms, at worst {worst:.0f} ms")


async def main():
    sections = {section.__name__: section for section in (burst, flood, memory, log)}
    os.environ.update(INKWRIGHT_DATA_DIR="data", LOOPBACK_LAG_FILE="lag")
    for name in sys.argv[1:] or sections:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            async with Discord().serving() as discord, discord.bot() as process:
                for request in (POEM, STORY):
                    await ask(discord, request)
                await sections[name](discord, process)


if __name__ == "__main__":
    asyncio.run(main())
