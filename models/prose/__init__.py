"""The continuation networks: defined and trained in Keras, served through LiteRT."""
