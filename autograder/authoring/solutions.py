"""Puts the master's answers into the released notebook, which already lacks everything that students must not see."""

import re
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions

from autograder.notebooks.cells import CellRole, get_cell_role, get_nbgrader_metadata
from autograder.storage.course import Course
from melon.study.quiz import format_answer

# A written solution that awards points is a marking guide, although it is not in a MARK SCHEME region.
POINTS = re.compile(r"\d\s*(?:分(?![支类钟布之裂割别成为位数组])|(?:points?|pts?|marks?)\b)|[评给扣]分", re.IGNORECASE)
NO_MODEL_ANSWER = "（这道题不附参考答案，请看你的批改反馈。）"


def build_solved_notebook(course: Course, assignment: str, notebook: str) -> str:
    source = nbformat.read(course.get_source_directory(assignment) / f"{notebook}.ipynb", as_version=4)
    solved = nbformat.read(course.get_release_directory(assignment) / f"{notebook}.ipynb", as_version=4)
    solutions = {
        metadata["grade_id"]: cell for cell in source.cells if (metadata := get_nbgrader_metadata(cell)).get("solution")
    }
    for cell in solved.cells:
        if solution := solutions.get(get_nbgrader_metadata(cell).get("grade_id")):
            cell.source = _extract_answer(course, solution)
        elif get_cell_role(cell) is CellRole.QUIZ and (quiz := cell.metadata.xigua.get("quiz")):
            cell.source += format_answer(quiz)
        # nbgrader keeps the pictures of the text that it removes.
        for name in [name for name in cell.get("attachments", {}) if name not in unquote(cell.source)]:
            del cell.attachments[name]
    return str(nbformat.writes(solved)) + "\n"


def _extract_answer(course: Course, cell: NotebookNode) -> str:
    for preprocessor in (ClearHiddenTests, ClearMarkScheme):
        cell, _resources = preprocessor(config=course.config, enforce_metadata=False).preprocess_cell(cell, {}, 0)
    settings = ClearSolutions(config=course.config)
    begin, end = settings.begin_solution_delimeter, settings.end_solution_delimeter
    if cell.cell_type != "code":
        regions = re.findall(rf"{re.escape(begin)}(.*?){re.escape(end)}", cell.source, re.DOTALL) or [cell.source]
        if get_cell_role(cell) is CellRole.QUESTION or any(map(POINTS.search, regions)):
            settings.text_stub = NO_MODEL_ANSWER
            return str(settings.preprocess_cell(cell, {"language": "python"}, 0)[0].source)
    return "\n".join(line for line in cell.source.split("\n") if begin not in line and end not in line)
