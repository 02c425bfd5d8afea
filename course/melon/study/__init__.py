"""Ungraded help in a student's notebook: quizzes, filling carried-over cells, short errors and the summary."""
