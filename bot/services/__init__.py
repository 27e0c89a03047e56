"""What both interfaces ask for: writing, settings, model versions and training jobs."""
