"""Finding the poems in a corpus. A row is a line of the file, and a line one of verse."""

from inkwright.engines.poem.corpus.reader import read_poems

__all__ = ["read_poems"]
