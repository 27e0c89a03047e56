"""Turning the files that people bring into poems or paragraphs."""
