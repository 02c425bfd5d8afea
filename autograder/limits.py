"""Every limit on submissions. docs/confinement.md explains them."""

MB = 2**20

NOTEBOOK_BYTES = 100 * MB
NOTEBOOK_CELLS = 2_000
NOTEBOOK_TEXT = 1_000_000  # characters in all cells, outputs apart
UPLOAD_BYTES = 4096 * MB  # one file of submissions, in the app
ARCHIVE_ENTRIES = 200_000
INNER_ARCHIVE_BYTES = 1024 * MB  # packed or unpacked, with everything nested in it
INNER_ARCHIVE_ENTRIES = 20_000
ARCHIVE_DEPTH = 4
COMPANION_BYTES = 20 * MB  # all of a student's own modules and data files beside one notebook
COMPANION_FILES = 200
SHEET_BYTES = 20 * MB
SHEET_ROWS = 50_000
SHEET_COLUMNS = 500

# Seconds of CPU time, so that a busy machine changes no score.
CALL_SECONDS = 10.0  # as in the student's `check`
REPEATED_CALL_SECONDS = 0.25  # once a call of that exercise has timed out
TIMED_OUT_EXERCISE_SECONDS = 13.0  # after which it is tried at no further checkpoint
STATEMENT_SECONDS = 0.5
FAITHFUL_STATEMENT_SECONDS = 20.0
IMPORT_SECONDS = 15.0
ALL_STATEMENTS_SECONDS = 20.0
NOTEBOOK_SECONDS = 600.0  # of all its children together, with the time that they sleep
CHILD_SECONDS = 900
# Backstops for code that waits instead of computing.
IDLE_TIMEOUT_SECONDS = 5.0
WALL_SECONDS = 120.0

MEMORY_BYTES = 1024 * MB
FILE_BYTES = 64 * MB
WRITTEN_BYTES = 256 * MB
REPLY_BYTES = 4 * MB
OUTPUT_CHARACTERS = 10_000
OPEN_FILES = 256
THREADS = 64

COMMENT_CHARACTERS = 10_000
RUBRIC_ITEMS = 50
PACKET_RESULT_BYTES = 20 * MB
PACKETS = 50
