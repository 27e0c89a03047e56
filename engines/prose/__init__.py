"""The continuation engine."""
