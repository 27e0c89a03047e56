import json
from types import SimpleNamespace

import pytest

from inkwright.bot.cli.main import run_command_line


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        status = 0
        try:
            run_command_line(list(map(str, arguments)))
        except SystemExit as error:
            status = error.code
        out, err = capsys.readouterr()
        rows = [json.loads(line) for line in out.splitlines()] if "--json" in arguments else None
        return SimpleNamespace(status=status, out=out, err=err, rows=rows)

    return run
