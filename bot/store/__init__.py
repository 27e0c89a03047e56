"""The SQLite store. All of the SQL is here."""
