"""`xigua mark`: offline marking packets for TAs."""

from pathlib import Path

from autograder import limits
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.atomic import write_atomically
from autograder.marking.packets import ImportSummary, import_packet_marks, read_packet_marks, render_packets
from autograder.marking.session import MarkingSession
from autograder.storage.course import Course


def split_packets(course: Course, name: str, count: int) -> list[Path]:
    """The results of earlier packets can still be imported, although their pages are replaced."""
    if not 1 <= count <= limits.PACKETS:
        raise XiguaError(
            _("The number of packets must be from 1 to {limit}, not {count}.").format(limit=limits.PACKETS, count=count)
        )
    with (session := MarkingSession(course, name)).lock_and_refresh():
        pages = render_packets(session, count)
    for path in course.list_packet_paths(name):
        path.unlink()
    paths = [course.get_packet_path(name, part) for part in range(1, len(pages) + 1)]
    for path, page in zip(paths, pages, strict=True):
        write_atomically(path, page)
    return paths


def import_packets(course: Course, name: str, paths: list[Path]) -> list[str]:
    """Returns the lines of a summary. If any file is invalid, nothing is imported."""
    summary = ImportSummary()
    with (session := MarkingSession(course, name)).lock_and_refresh():
        for packet_marks in [read_packet_marks(session, path) for path in paths]:
            import_packet_marks(session, packet_marks, summary)
    headline = _("Imported {imported} mark(s); {unchanged} had been imported before.")
    return [
        headline.format(imported=summary.counts["imported"], unchanged=summary.counts["unchanged"]),
        *summary.warnings,
    ]
