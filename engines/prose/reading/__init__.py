"""The layouts of prose and of verse outside Chinese, and what in a book is not its story."""
