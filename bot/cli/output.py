"""Results go to standard output, and everything else to standard error."""

import json
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def show(as_json: bool, readable: str, /, **fields: Any) -> None:
    click.echo(json.dumps(fields, ensure_ascii=False) if as_json else readable)


def note(text: str) -> None:
    click.echo(text, err=True)
