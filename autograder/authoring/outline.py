"""Derives from a master what the student's kit needs to know about it."""

import copy

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions

from autograder.authoring.lesson import select_cells
from autograder.authoring.name_check import list_bound_names
from autograder.notebooks.cells import CellRole
from autograder.notebooks.master import ItemKind, Master
from autograder.storage.course import Course
from melon.study.outline import Outline


def build_outline(course: Course, master: NotebookNode) -> Outline:
    def list_names(*roles: CellRole) -> list[str]:
        return sorted(list_bound_names(cell.source for cell in select_cells(master.cells, *roles)))

    clearer = ClearSolutions(config=course.config)
    carried = {i.name: master.cells[i.cell_index] for i in Master("", master).items if i.kind is ItemKind.CARRIED}
    return Outline(
        quizzes={c.metadata.xigua.name: c.metadata.xigua.quiz for c in select_cells(master.cells, CellRole.QUIZ)},
        carried_references={name: cell.metadata.xigua.exercise for name, cell in carried.items()},
        carried_stubs={
            name: clearer.preprocess_cell(copy.deepcopy(cell), {"language": "python"}, 0)[0].source
            for name, cell in carried.items()
        },
        questions=[cell.metadata.nbgrader.grade_id for cell in select_cells(master.cells, CellRole.QUESTION)],
        placeholder=clearer.text_stub,
        has_identity=bool(select_cells(master.cells, CellRole.IDENTITY)),
        given_names=list_names(CellRole.SETUP, CellRole.PROVIDED),
        demonstration_names=list_names(CellRole.DEMONSTRATION),
    )
