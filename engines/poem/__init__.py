"""The poem engine."""
