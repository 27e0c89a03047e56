"""The tab-separated tables that come with the poem engine."""

from importlib.resources import files


def read_table(path: str) -> list[list[str]]:
    lines = files(__package__).joinpath(path).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]
