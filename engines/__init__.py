"""What to write: the engine protocol, the built-in engines, corpora and training jobs."""
