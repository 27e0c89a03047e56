"""The machinery that runs engines: finding them, loading models, and taking turns."""
