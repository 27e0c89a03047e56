"""Inkwright beside its baselines, in one run, on the same threads. Run nothing else meanwhile.

    pip install -e '.[peers]'
    python benchmarks/speed.py DATA [poems stories classic poem-training story-training]

DATA has poems/{tang.txt.gz,song.txt.gz,valid.txt} and stories/{train.zip,valid.txt}.
"""

import argparse
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from inkwright.engines.training.process import ENVIRONMENT

SECTIONS = {
    "poems": "poem_writing",
    "stories": "story_writing",
    "classic": "classic_training",
    "poem-training": "poem_training",
    "story-training": "story_training",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sections", nargs="*", default=list(SECTIONS))
    parser.add_argument("--minutes", type=float, default=4.5, help="the baselines get twice this")
    arguments = parser.parse_args()
    if len(arguments.sections) > 1:  # A process each, since libraries fix their threads once.
        for section in arguments.sections:
            options = [arguments.data, section, "--minutes", str(arguments.minutes)]
            subprocess.run([sys.executable, __file__, *options], check=True)
        return
    os.environ.update(ENVIRONMENT, TF_CPP_MIN_LOG_LEVEL="3")
    import_module(f"peers.{SECTIONS[arguments.sections[0]]}").run(arguments.data, arguments.minutes)


if __name__ == "__main__":
    main()
