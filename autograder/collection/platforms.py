"""Recognises the names that learning platforms give to downloaded files. docs/collection.md lists the sources."""

import contextlib
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime

from autograder.storage.attempts import Origin

MOODLE = re.compile(r"(?P<who>.+?)_(?P<user>\d+)_assignsubmission_[a-z]+_?(?P<rest>.*)")
BLACKBOARD = re.compile(r"(?P<prefix>.+?_.+?)_(?:attempt|尝试)_(?P<time>\d{4}(?:-\d\d){5})_?(?P<rest>.*)")
CANVAS = re.compile(
    r"(?:(?P<who>\w*?)_)??(?P<late>LATE_|late_)?(?P<user>anon_[A-Za-z0-9]{5}|[1-9]\d*)_"
    r"(?:(?P<file_id>[1-9]\d{2,})_(?P<rest>.+)|(?P<page>(?:text|link)\.html))"
)
# Canvas's names start with the user's name, and students' own often with the assignment's.
ASSIGNMENT_WORDS = re.compile(
    r"作业|实验|练习|决策树|第.{1,2}[次章讲]|\d班|(?:^|_)(?:hw|lab|homework|assignment)(?![a-z])"
)
LOGIN_TOKEN = re.compile(r"(?!\d{1,2}$)[a-z0-9.@-]+|[A-Z]{1,3}\d{4,}")
# From this many users on, a first token that all their logins share belongs to the assignment's title.
MINIMUM_USERS_FOR_TITLE = 5
MAX_NAME_LENGTH = 255

# Entry name -> Origin, whose `path` replaces that name.
Origins = dict[str, Origin]


def detect_origins(paths: Iterable[str], assignment: str) -> Origins:
    """The origin of each of one inbox's `paths`. The entries of one directory or archive are judged together."""
    parts_by_path = {path: path.split("/") for path in paths}
    entries: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for parts in parts_by_path.values():
        for index, part in enumerate(parts):
            if len(part) <= MAX_NAME_LENGTH:
                entries[tuple(parts[:index])].add(part)
    parsers: list[Callable[[set[str]], Origins]] = [
        _parse_canvas_names,
        _parse_blackboard_names,
        lambda names: _parse_moodle_names(names, assignment),
    ]
    recognized = {
        (*parent, name): origin
        for parent, names in entries.items()
        for parse_names in parsers
        for name, origin in parse_names(names).items()
    }
    origins = {}
    for path, parts in parts_by_path.items():
        origins[path] = Origin()
        for index in range(len(parts)):
            if origin := recognized.get(tuple(parts[: index + 1])):
                cleaned = filter(None, [*parts[:index], *origin.path.split("/"), *parts[index + 1 :]])
                origins[path] = replace(origin, path="/".join(cleaned))
                break
    return origins


def _match_names(pattern: re.Pattern[str], names: set[str]) -> dict[str, dict[str, str]]:
    return {name: match.groupdict("") for name in names if "_" in name and (match := pattern.fullmatch(name))}


def _parse_moodle_names(names: set[str], assignment: str) -> Origins:
    # Moodle numbers the participants of each assignment separately.
    return {
        name: Origin("Moodle", f"Moodle user {fields['user']} ({assignment})", f"{fields['who']}/{fields['rest']}")
        for name, fields in _match_names(MOODLE, names).items()
    }


def _parse_blackboard_names(names: set[str]) -> Origins:
    matches = _match_names(BLACKBOARD, names)
    # Both the title and the login may contain underscores.
    logins = {}
    for prefix in {fields["prefix"] for fields in matches.values()}:
        tokens = prefix.split("_")[1:]
        while len(tokens) > 1 and not all(map(LOGIN_TOKEN.fullmatch, tokens[:-1])):
            del tokens[0]
        logins[prefix] = tokens
    title_length = 0
    if len(logins) >= MINIMUM_USERS_FOR_TITLE:
        columns = zip(*(tokens[:-1] for tokens in logins.values()), strict=False)
        title_length = len(list(itertools.takewhile(lambda column: len(set(column)) == 1, columns)))
    origins = {}
    for name, fields in matches.items():
        login, submitted_at = "_".join(logins[fields["prefix"]][title_length:]), ""
        with contextlib.suppress(ValueError):
            submitted_at = datetime.strptime(fields["time"], "%Y-%m-%d-%H-%M-%S").isoformat()
        path = f"{login}/{fields['rest']}"
        origins[name] = Origin("Blackboard", f"Blackboard user {login}", path, fields["time"], submitted_at)
    return origins


def _parse_canvas_names(names: set[str]) -> Origins:
    """Students' own names can have the same form, so the names together must be consistent with Canvas's ids."""
    matches = {
        name: fields
        for name, fields in _match_names(CANVAS, names).items()
        if not ASSIGNMENT_WORDS.search(fields["who"].lower())
    }
    uploads = {(fields["who"], fields["user"], fields["file_id"]) for fields in matches.values()}
    names_per_user = Counter(user for who, user in {upload[:2] for upload in uploads})
    users_per_file = Counter(file_id for who, user, file_id in uploads if file_id)
    conflict_count = sum(names_per_user[user] > 1 or users_per_file[file_id] > 1 for who, user, file_id in uploads)
    if 2 * conflict_count > len(uploads):
        return {}
    if 2 * len(matches) < sum(not name.startswith((".", "__")) for name in names):
        return {name: Origin(path=name, is_ambiguous=True) for name in matches}
    return {
        name: Origin(
            "Canvas",
            f"Canvas user {fields['user']}",
            # Canvas appends -1, -2 and so on to a file name that the user has uploaded before.
            f"{fields['who']}/" + re.sub(r"-\d+(?=\.py$)", "", fields["rest"] or fields["page"]),
            fields["file_id"] and fields["file_id"].zfill(20),
            is_late=bool(fields["late"]),
        )
        for name, fields in matches.items()
    }
