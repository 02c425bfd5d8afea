"""Derives what a format-1 ledger lacks, and keeps the meaning of the labels that format 1 put in identities.csv."""

import re
from collections import defaultdict

from autograder.collection.file_types import describe_file_type
from autograder.collection.platforms import detect_origins
from autograder.collection.recorder import AttemptRecorder
from autograder.errors import InputErrorKind
from autograder.storage.attempts import Attempt, AttemptStore, compute_path_digest, format_label

# Format 1 matched each name on its own.
FORMAT_1_ACCOUNTS = {
    "Moodle": re.compile(r".+_(\d+)_assignsubmission_[a-z]+.*"),
    "Blackboard": re.compile(r".+_([^_]+)_(?:attempt|尝试)_\d{4}(?:-\d\d){5}.*"),
    "Canvas": re.compile(r"(?:(?!\d{5})[^_])*(?:_LATE|_late)?_(\d+)_[1-9]\d{2,}_.+"),
}


def migrate_attempts(recorder: AttemptRecorder, assignment: str) -> None:
    """Changes only memory; `AttemptStore.save` writes the result."""
    if recorder.store.loaded_format > 1:
        return
    batches = defaultdict(list)
    for attempt in recorder.store.attempts:
        if not attempt.directory:
            batches[attempt.batch].append(attempt)
        if not attempt.file_name:
            kind, message = describe_file_type(attempt.path)
            if kind is not InputErrorKind.MISCELLANEOUS or attempt.path.endswith(".py"):
                attempt.error_kind, attempt.error_message = kind, message
        elif attempt.error_message and (path := recorder.store.get_path(attempt.file_name)).exists():
            recorder.classify_attempt(attempt, path.read_bytes())
    for attempts in batches.values():
        origins = detect_origins((attempt.path for attempt in attempts), assignment)
        for attempt in attempts:
            attempt.origin = origins[attempt.path]


def find_format_1_labels(store: AttemptStore) -> dict[Attempt, list[str]]:
    """The labels under which a format-1 identities.csv may have a decision on each attempt."""
    old_accounts, unread_paths = {}, set()
    # An old account's name -> the accounts that it stood for.
    accounts = defaultdict(set)
    for attempt in store.attempts:
        if attempt.first_format == 1:
            if not attempt.notebook:
                unread_paths.add(attempt.path)
            if old_account := _get_format_1_account(attempt.path):
                old_accounts[attempt.origin.account or attempt.label] = old_account
                accounts[old_account].add(attempt.origin.account or attempt.label)
    labels = defaultdict(list)
    for attempt in store.attempts if old_accounts or unread_paths else ():
        # A decision on an archive that format 1 could not open applies to its members.
        parts = attempt.path.split("/")
        paths = unread_paths.intersection("/".join(parts[:index]) for index in range(1, len(parts)))
        labels[attempt] = [format_label(path, compute_path_digest(path)) for path in paths]
        old_account = old_accounts.get(attempt.origin.account or attempt.label, "")
        if old_account and (len(accounts[old_account]) == 1 or not attempt.origin.account):
            labels[attempt].append(old_account)
    return labels


def _get_format_1_account(path: str) -> str:
    for part in path.split("/"):
        for platform, pattern in FORMAT_1_ACCOUNTS.items():
            if match := pattern.fullmatch(part[:255]):
                return f"{platform} user {match[1]}"
    return ""
