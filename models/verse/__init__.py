"""The character-level poem network, in NumPy alone."""
