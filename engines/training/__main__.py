"""The training process: a job on standard input, and events on standard output."""

import os
import shutil
import signal
import sys
import threading

from inkwright.engines.registry import engine_named, installed_engines
from inkwright.engines.training.job import Event, Job, Refused
from inkwright.engines.training.work import carry_out
from inkwright.language import say, speaking
from inkwright.models.errors import InkwrightError


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C too, and decides.
    # Libraries print, so events get a private copy of standard output.
    events = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8")
    os.dup2(2, 1)
    job = Job.model_validate_json(sys.stdin.buffer.readline())

    def abandon() -> None:
        shutil.rmtree(job.draft, ignore_errors=True)
        os._exit(1)

    def watch_parent() -> None:
        os.read(0, 1)  # Returns when the pipe closes, however the parent ended.
        abandon()

    def emit(event: Event) -> None:
        try:
            print(event.model_dump_json(), file=events)
        except BrokenPipeError:
            abandon()

    threading.Thread(target=watch_parent, daemon=True).start()
    with speaking(job.language):
        try:
            carry_out(job, engine_named(installed_engines(job.engine), job.engine), emit)
        except InkwrightError as error:
            emit(Refused(message=str(error)))
        except OSError as error:
            message = say("The new model could not be written: {cause}.", cause=error.strerror)
            emit(Refused(message=message))


if __name__ == "__main__":
    main()
