"""The Discord side: slash commands, buttons and replies."""
