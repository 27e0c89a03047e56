"""The slash commands, and what their buttons do."""
