"""What to write. The files beside this one are for engine authors: start with `protocol.py`."""
