"""The rules of regulated verse, written once for the checker and the writer."""
