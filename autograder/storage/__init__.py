"""Everything that a course directory stores, and the path of each file."""
