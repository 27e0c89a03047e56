"""Finding the story in a corpus: its paragraphs, stanzas or speeches."""

from inkwright.engines.prose.corpus.reader import read_paragraphs, texts_of

__all__ = ["read_paragraphs", "texts_of"]
