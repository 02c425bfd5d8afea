"""Atomic writes, text decoding, spreadsheets and HTML templates."""
