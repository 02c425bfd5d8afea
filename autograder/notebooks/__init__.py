"""Master and submitted notebooks as data."""
