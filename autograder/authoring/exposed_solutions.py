"""Tells the teacher when a provided function is the solution of another assignment's exercise."""

from autograder.authoring.lesson import read_lesson
from autograder.i18n import _
from autograder.notebooks.cells import CellRole, get_cell_role
from autograder.storage.assignment import Assignment


def describe_exposed_solutions(assignment: Assignment) -> list[str]:
    cells = (cell for master in assignment.masters for cell in master.cells if get_cell_role(cell) is CellRole.PROVIDED)
    scoring_lessons: dict[str, list[str]] = {n: [] for cell in cells for n in cell["metadata"]["xigua"]["solutions"]}
    for lesson in assignment.course.list_lessons() if scoring_lessons else ():
        for cell in read_lesson(assignment.course, lesson).cells:
            if (function := str(cell.metadata.get("exercise")).rpartition("/")[2]) in scoring_lessons:
                scoring_lessons[function].append(lesson)
    message = _(
        "Note: {name} gives students the reference solution of {function}, which is scored in {others}. "
        "To keep it secret, put other code in its `provided` fence."
    )
    return [
        message.format(name=assignment.name, function=function, others=", ".join(lessons))
        for function, lessons in scoring_lessons.items()
        if lessons
    ]
