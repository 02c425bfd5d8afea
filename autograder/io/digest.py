"""Content digests, which name stored attempts and detect changed files."""

import hashlib
import os
from pathlib import Path


def compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def has_trailer(path: Path, trailer: str) -> bool:
    """Whether `path` exists and its content ends with `trailer`, such as a comment with the digest of its inputs."""
    try:
        with path.open("rb", buffering=0) as file:
            file.seek(-len(expected := trailer.encode()), os.SEEK_END)
            return file.read() == expected
    except OSError:  # also for a file shorter than `trailer`
        return False
