"""Results go to standard output, and everything else to standard error."""

import json
import re
from typing import Any

import click

# Other people's text must not be able to steer the operator's terminal.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def show(as_json: bool, readable: str, /, **fields: Any) -> None:
    click.echo(json.dumps(fields, ensure_ascii=False) if as_json else harmless(readable))


def note(text: str) -> None:
    click.echo(harmless(text), err=True)


def harmless(text: str) -> str:
    return _CONTROL.sub(" ", text)
