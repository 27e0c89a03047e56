"""From what someone typed to what the poem should be about."""
