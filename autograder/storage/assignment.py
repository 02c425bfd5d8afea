"""Loads an assignment from a course directory. Nothing here writes."""

from dataclasses import dataclass

from autograder.notebooks.cells import CellRole, get_cell_role, get_exercise_references, read_notebook
from autograder.notebooks.master import Item, Master
from autograder.storage.course import Course


@dataclass
class Assignment:
    course: Course
    name: str
    masters: list[Master]

    @property
    def items(self) -> list[Item]:
        return [item for master in self.masters for item in master.items]

    def get_label(self, item: Item) -> str:
        return item.name if len(self.masters) == 1 else f"{item.notebook}/{item.name}"


def load_assignment(course: Course, name: str) -> Assignment:
    """The assignment as `sync_assignment` last stored it."""
    paths = sorted(course.get_masters_directory(name).glob("*.ipynb"))
    return Assignment(course, name, [Master(path.stem, read_notebook(path)) for path in paths])


def load_setup_code(course: Course, name: str) -> str | None:
    """The source of a lesson's setup cells and provided functions; None for an ordinary nbgrader assignment."""
    paths = sorted(course.get_source_directory(name).glob("*.ipynb"))
    cells = [cell for path in paths for cell in read_notebook(path)["cells"]]
    if not get_exercise_references(cells):
        return None
    return "\n".join(cell["source"] for cell in cells if get_cell_role(cell) in (CellRole.SETUP, CellRole.PROVIDED))
