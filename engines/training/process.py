"""Running a job in a child process, which can be killed and takes its memory with it."""

import asyncio
import contextlib
import logging
import os
import sys
import tempfile
from asyncio.subprocess import PIPE
from collections.abc import Callable

from inkwright.engines.training.job import EVENTS, Event, Job, Refused, Trained
from inkwright.models.errors import InkwrightError

# Not multiprocessing: its spawn would run a host bot's unguarded main file a second time.
_COMMAND = [sys.executable, "-P", "-m", "inkwright.engines.training"]
_LONGEST_EVENT = 1 << 26  # Bytes. By default, a line over 64 KiB would end the job.
ENVIRONMENT = {
    "KERAS_BACKEND": "tensorflow",
    "TF_ENABLE_ONEDNN_OPTS": "1",  # Off by default on some processors, and a good deal faster.
    # Both trainers run two shards side by side, which should not fight over cores.
    "TF_NUM_INTEROP_THREADS": "2",
    "TF_NUM_INTRAOP_THREADS": str(max(1, (os.cpu_count() or 2) // 2)),
}

log = logging.getLogger(__name__)


async def run_job(job: Job, on_event: Callable[[Event], None]) -> Trained | None:
    """The result, or None from a dry run. Cancelling this kills the process."""
    with tempfile.TemporaryFile() as noise:
        process = await asyncio.create_subprocess_exec(
            *_COMMAND,
            str(os.getpid()),
            stdin=PIPE,
            stdout=PIPE,
            stderr=noise,
            env=os.environ | ENVIRONMENT,
            limit=_LONGEST_EVENT,
        )
        assert process.stdin and process.stdout
        try:
            process.stdin.write(job.model_dump_json().encode() + b"\n")
            async for line in process.stdout:
                event = EVENTS.validate_json(line)
                if isinstance(event, Refused):
                    raise InkwrightError(event.message)
                if isinstance(event, Trained):
                    return event
                on_event(event)
            status = await process.wait()
        finally:
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError):
                    process.kill()
            await process.wait()
            process.stdin.close()
        if status == 0 and job.options.dry_run:
            return None
        if status < 0:
            raise InkwrightError("The training process was killed, perhaps for lack of memory.")
        noise.seek(0)
        log.error("The training process failed:\n%s", noise.read()[-4000:].decode(errors="replace"))
        raise InkwrightError("The training process failed: its error is in the log.")
