"""The machinery that runs engines: loading models, taking turns, threads and clusters."""
