"""The training process: its owner's id as an argument, a job on standard input, and events out."""

import errno
import json
import os
import signal
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from inkwright.engines.corpus.files import MAX_UNPACKED_BYTES, MIB
from inkwright.engines.running.registry import engine_named, installed_engines
from inkwright.engines.training import guard
from inkwright.engines.training.job import Event, Job, Refused
from inkwright.engines.training.work import read_corpus, train_and_score
from inkwright.language import say, speaking
from inkwright.models.errors import InkwrightError

_MIB_FOR_MORE_TIME = 3
_MIB_FOR_MORE_MEMORY = 10
_SAMPLED = 1 << 16  # Bytes of each MiB.


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C too, and decides.
    # Libraries print, so events get a private copy of standard output.
    events = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8")
    os.dup2(2, 1)
    # Nothing waits on standard input after this: on Windows, that can block a library's loading.
    job = Job.model_validate_json(sys.stdin.buffer.readline())
    guard.end_with_owner(int(sys.argv[1]), str(job.draft))

    def emit(event: Event) -> None:
        print(event.model_dump_json(), file=events)

    with speaking(job.language):
        try:
            engine = engine_named(installed_engines(job.engine), job.engine)
            with guard.limited(_reading_limits(job), events):
                parts = read_corpus(job, engine, emit)
            if sys.platform != "win32":
                os.nice(10)
            if not job.options.dry_run:
                train_and_score(job, engine, parts, emit)
        except InkwrightError as error:
            emit(Refused(message=str(error)))
        except Exception as error:
            if not (cause := _failure_to_write(error)):
                raise
            emit(Refused(message=say("The new model could not be written: {cause}.", cause=cause)))


def _reading_limits(job: Job) -> guard.Limits:
    """A real corpus may earn more by its size. A bomb cannot, since it compresses to nothing."""
    packed = sum(map(_compressed_mib, job.files))
    seconds = job.reading.seconds * (1 + packed // _MIB_FOR_MORE_TIME)
    mib = round(job.reading.mib * max(1, packed / _MIB_FOR_MORE_MEMORY))
    too_slow = say(
        "Reading this takes over {seconds:g} seconds: use less of it, or save it as plain text.",
        seconds=seconds,
    )
    too_large = say(
        "Reading this takes over {mib:g} MiB of memory: it may be damaged. Use less of it, or"
        " save it as plain text.",
        mib=mib,
    )
    lines = (json.dumps(Refused(message=message).model_dump()) for message in (too_slow, too_large))
    return guard.Limits(seconds, next(lines), mib * MIB, next(lines))


def _compressed_mib(path: Path) -> float:
    with suppress(OSError), path.open("rb") as file:  # Reading it will say what is wrong.
        size = min(path.stat().st_size, MAX_UNPACKED_BYTES)
        sample = b"".join(file.read(MIB)[:_SAMPLED] for _ in range(size // MIB + 1))
        return size / MIB * len(zlib.compress(sample)) / (len(sample) or 1)
    return 0


def _failure_to_write(error: Exception) -> str | None:
    """Libraries report a full disk in errors of their own, which quote the system's words."""
    causes = map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG))
    quoted = next((cause for cause in causes if cause in str(error)), None)
    return quoted or (error.strerror if isinstance(error, OSError) else None)


if __name__ == "__main__":
    main()
