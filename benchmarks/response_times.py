"""Time each command as its user meets it: cold at the command line, and warm through Discord.

    python benchmarks/response_times.py

Discord is the tests' loopback stand-in, talking to a real `inkwright run`. Run nothing else
meanwhile.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parent.parent / "tests/support"))

from corpora import TOWER, frontier_poems, robot_paragraphs, titled
from loopback import Discord

CORPORA = {"poem": titled(frontier_poems(1000)), "continue": "\n".join(robot_paragraphs(300))}
COMMAND_LINES = [
    ["poem", "春"],
    ["continue", "Alice is..."],
    ["check", TOWER],
    ["history"],
    *([action, engine, f"{engine}.txt"] for action in ("eval", "train") for engine in CORPORA),
]
SLASH_COMMANDS = {
    "/poem 七绝": ("poem", {"text": "雪"}),
    "/poem 七律": ("poem", {"text": "雪", "form": "七律"}),
    "/poem free": ("poem", {"text": "雪", "form": "free"}),
    "/continue": ("continue", {"text": "Alice is..."}),
    "/continue, 4,000 characters": ("continue", {"text": CORPORA["continue"][:4000]}),
    "/check": ("check", {"text": TOWER}),
}


def first_output(arguments: list[str], marker: bytes = b"") -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "inkwright", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        next(line for line in process.stdout if marker in line)
        seconds = time.perf_counter() - started
        process.kill()
    return seconds


def show(name: str, seconds: list[float]) -> None:
    print(f"{name}: {1000 * median(seconds):,.0f} ms")


async def through_discord() -> None:
    async with Discord().serving() as discord:
        started = time.perf_counter()
        async with discord.bot():
            show("run, until connected", [time.perf_counter() - started])
            for name, (command, options) in SLASH_COMMANDS.items():
                seconds = []
                for _ in range(31):
                    started = time.perf_counter()
                    await discord.message(await discord.slash(command, **options))
                    seconds.append(time.perf_counter() - started)
                show(f"{name}, the first time", seconds[:1])
                show(name, seconds[1:])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["INKWRIGHT_DATA_DIR"] = str(Path(folder, "data"))
        for engine, text in CORPORA.items():
            Path(f"{engine}.txt").write_text(text, "utf-8")
        for arguments in COMMAND_LINES:
            name = " ".join(arguments[:2])[:20]
            show(name, [first_output(arguments) for _ in range(5)])
            if arguments[0] == "train":
                show(f"{name}, first steps", [first_output(arguments, b"% done") for _ in range(3)])
        asyncio.run(through_discord())


if __name__ == "__main__":
    main()
