"""The layouts of Chinese verse, and what in an anthology is not verse. A row is a line of text."""
