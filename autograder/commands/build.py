"""`xigua build`: source/ and release/ from the lessons."""

from collections.abc import Iterator

from autograder.authoring.build import build_lesson
from autograder.authoring.syllabus import write_syllabus
from autograder.storage.course import Course


def build_lessons(course: Course, lessons: list[str], force: bool = False) -> Iterator[str]:
    """Yields each lesson once it is built. With no `lessons`, builds them all and the syllabus."""
    with course.acquire_lock():
        for lesson in lessons or course.list_lessons():
            build_lesson(course, lesson, force)
            yield lesson
        if not lessons:
            write_syllabus(course)
