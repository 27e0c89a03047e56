"""Reading the tables that come with the package. The word lists lie beside this file."""

from importlib.resources import files


def read_rows(name: str, package: str = "inkwright.engines.text") -> list[list[str]]:
    """The cells of each row of a tab-separated file, without comments and blank rows."""
    rows = files(package).joinpath(name).read_text("utf-8").splitlines()
    return [row.split("\t") for row in rows if row and not row.startswith("#")]


def read_lists(name: str) -> dict[str, list[str]]:
    """Each row names a list, and adds words to it with commas between."""
    lists: dict[str, list[str]] = {}
    for label, words in read_rows(name):
        lists.setdefault(label, []).extend(words.split(", "))
    return lists
