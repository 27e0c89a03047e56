"""The `inkwright` command."""

import io
import os
import sys


def main() -> None:
    # Requests and training shards have a thread each, and BLAS's own would only fight them.
    # This has to be said before NumPy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # A pipe on Windows is not.
    from inkwright.bot.cli.main import run_command_line

    run_command_line()


if __name__ == "__main__":
    main()
