"""Compiles an exercise into data. Nothing here reads or writes a course directory."""
