"""From a prompt to a finished poem."""
