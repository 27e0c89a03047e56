"""Time each feature as its user meets it: cold at the command line, and warm through Discord.

    python benchmarks/response_times.py DATA

DATA is as for speed.py. Discord is the tests' loopback stand-in, talking to a real
`inkwright run`. Run nothing else meanwhile.
"""

import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parent.parent / "tests/support"))

from corpora import TOWER, frontier_poems, robot_paragraphs, titled
from loopback import Discord, button_id

from inkwright.engines.corpus.files import read_sources

FIXTURE = Path(__file__).parent.parent / "tests/fixtures/format-2"
CORPORA = {"poem": titled(frontier_poems(1000)), "continue": "\n".join(robot_paragraphs(300))}


def show(name, seconds):
    print(f"{name}: {1000 * median(seconds):,.0f} ms", flush=True)


def cold(arguments, until):
    started = time.perf_counter()
    command = [sys.executable, "-m", "inkwright", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        if until:
            next(line for line in process.stdout if until in line)
            process.kill()
        elif process.communicate() and process.returncode:
            raise SystemExit(f"{command} failed.")
    return time.perf_counter() - started


def at_the_command_line(data, passage):
    def timed(name, *arguments, runs=1, until=b""):
        show(name, [cold(arguments, until) for _ in range(runs)])

    timed("poem", "poem", "雪", runs=5)
    timed("continue", "continue", "The ferryman was...", runs=5)
    timed("continue, 4,000 characters", "continue", passage, runs=3)
    timed("check", "check", TOWER, runs=3)
    timed("couplet", "couplet", "海阔凭鱼跃", runs=3)
    timed("history", "history", runs=3)
    timed("poem --picture", "poem", "雪", "--picture", "poem.png")
    timed("continue --count 1000", "continue", "The ferryman was...", "--count", 1000)
    timed("poem --count 1000", "poem", "雪", "--count", 1000)
    for engine, folder, pattern in (("poem", "poems", "song*"), ("continue", "stories", "*.zip")):
        text = "".join(source.text for source in read_sources([*data.glob(f"{folder}/{pattern}")]))
        for megabytes in (1, 10):
            Path("big.txt").write_bytes(text.encode()[: megabytes * 10**6].rpartition(b"\n")[0])
            timed(
                f"train {engine} --dry-run, {megabytes} MB", "train", engine, "big.txt", "--dry-run"
            )
        timed(f"eval {engine}", "eval", engine, data / folder / "valid.txt")
        Path("small.txt").write_text(CORPORA[engine], "utf-8")
        timed(f"train {engine}, to its first steps", "train", engine, "small.txt", until=b"% done")


async def through_discord(discord, passage):
    async def timed(name, ask, runs=15, until=""):
        seconds = []
        for number in range(runs):
            started = time.perf_counter()
            reply = await discord.message(await ask(number), until)
            seconds.append(time.perf_counter() - started)
        show(name, seconds)
        return reply

    def slash(command, **options):
        return lambda _: discord.slash(command, guild=2, **options)

    def press(message, label):
        return lambda _: discord.press(button_id(message, label), message, guild=2)

    await timed("/poem, the first after start-up", slash("poem", text="雪"), runs=1)
    for form in ("五绝", "五律", "七律", "free", "浣溪沙", "沁园春", "七绝"):
        poem = await timed(f"/poem {form}", slash("poem", text="雪", form=form))
    for mode in ("opening", "acrostic"):
        await timed(f"/poem {mode}", slash("poem", text="江上晚来", mode=mode))
    await timed("/poem in English", slash("poem", text="missing home in the rain"))
    await timed("/couplet", slash("couplet", text="海阔凭鱼跃"))
    for label in ("Picture", "Meaning"):
        await timed(label, press(poem, label))
    seconds = []
    for typed in ("", "h", "hu", "huan", "huanxi", "浣", "五", "drunk", "zzz"):
        started = time.perf_counter()
        await discord.suggestions("poem", "form", typed)
        seconds.append(time.perf_counter() - started)
    show("Autocomplete of a form", seconds)
    await timed("/check", slash("check", text=TOWER))
    await timed("/check, with a fault", slash("check", text=TOWER.replace("河", "水")))
    story = await timed("/continue", slash("continue", text="The ferryman was..."), runs=31)
    await timed("Go on, turns 2 to 42", press(story, "Go on"), runs=41)
    story = await timed("Go on, turns 43 to 57", press(story, "Go on"))
    await timed("Read it all, to its first page", press(story, "Read it all"), runs=5)
    await timed("/continue, 4,000 characters", slash("continue", text=passage))

    async def after_another_model(_):
        await discord.message(await discord.slash("continue", guild=1, text="The robot", words=1))
        return await discord.slash("poem", guild=2, text="雪")

    await timed("Two servers' requests, each loading its model anew", after_another_model, runs=5)
    for engine, text in CORPORA.items():
        retrain = slash("retrain", engine=engine, corpus=("a.txt", text.encode()))
        progress = await timed(f"/retrain {engine}, to its first steps", retrain, 1, "left at most")
        await discord.press(progress["components"][0]["components"][0]["custom_id"], progress, 2)
        await asyncio.sleep(1)


async def with_a_bot(passage):
    async with Discord().serving() as discord:
        started = time.perf_counter()
        async with discord.bot():
            show("run, until connected", [time.perf_counter() - started])
            await through_discord(discord, passage)


def main():
    data = Path(sys.argv[1]).absolute()
    passage = (data / "stories/valid.txt").read_text("utf-8")[50_000:54_000]
    os.environ["INKWRIGHT_DATA_DIR"] = "data"
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copytree(FIXTURE, "data")  # In which server 1 has models of its own.
        Path("config.toml").write_text("[serving]\nmodels_in_memory = 1")
        asyncio.run(with_a_bot(passage))
        at_the_command_line(data, passage)


if __name__ == "__main__":
    main()
