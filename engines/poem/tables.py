"""The tab-separated tables that come with the poem engine."""

from inkwright.engines.text.tables import read_rows


def read_table(path: str) -> list[list[str]]:
    return read_rows(path, "inkwright.engines.poem")
