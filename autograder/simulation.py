"""Fills in a released notebook as a simulated student would."""

import copy
import json
import textwrap
from collections.abc import Iterator
from random import Random
from typing import Any

from autograder.notebooks.cells import (
    CellRole,
    get_cell_role,
    get_exercise_references,
    get_nbgrader_metadata,
    read_notebook,
)
from autograder.notebooks.master import ItemKind, Master
from autograder.storage.cases import load_registry
from autograder.storage.course import Course
from helpers.compiler.registry import STYLES, get_styled_solution
from helpers.compiler.sources import render_cell, render_source

Notebook = dict[str, Any]
WRITTEN_ANSWER = "模拟学生 {0} 的回答：结论取决于当前结点上的样本 $D$，例如 $\\mathrm{{Gain}}(D, a)$ 要对每个结点重算。"


class Simulator:
    def __init__(self, course: Course, lesson: str) -> None:
        self._blank = read_notebook(course.get_release_directory(lesson) / f"{lesson}.ipynb")
        self._references, registry = get_exercise_references(self._blank["cells"]), load_registry(course)
        self.exercises = {name: registry.get_exercise(reference) for name, reference in self._references.items()}
        self.scored = [item.name for item in Master(lesson, self._blank).items if item.kind is ItemKind.EXERCISE]

    def get_correct_answers(self, style: str = "model") -> dict[str, str]:
        if style == "model":
            return {name: render_source(exercise.answer) for name, exercise in self.exercises.items()}
        return {
            name: render_cell(get_styled_solution(reference, style), self.exercises)
            for name, reference in self._references.items()
        }

    def render_with_body(self, name: str, body: str) -> str:
        return render_source(self.exercises[name].answer, body)

    def render_with_mistake(self, name: str, mistake: str) -> str:
        exercise = self.exercises[name]
        return render_source(exercise.answer, next(m.edit for m in exercise.mistakes if m.name == mistake))

    def create_notebook(
        self, answers: dict[str, str], student_id: str = "", name: str = "", written: str = ""
    ) -> Notebook:
        notebook = copy.deepcopy(self._blank)
        for cell in notebook["cells"]:
            if get_cell_role(cell) is CellRole.IDENTITY:
                cell["source"] = f"学号 = {json.dumps(student_id)}\n姓名 = {json.dumps(name, ensure_ascii=False)}"
            elif get_cell_role(cell) is CellRole.ANSWER:
                cell["source"] = answers.get(get_nbgrader_metadata(cell)["grade_id"], cell["source"])
            elif get_cell_role(cell) is CellRole.QUESTION:
                cell["source"] = written or cell["source"]
        return notebook

    def simulate_class(
        self, size: int, seed: int = 0, infinite_loop_count: int = 0
    ) -> Iterator[tuple[str, str, Notebook]]:
        """(id, name, notebook): about 55% right, 30% mistaken, 10% unfinished or blank and 5% with a broken cell."""
        rng = Random(seed)
        for number in range(1, size + 1):
            student_id, name = f"0{2027000 + number}", f"模拟学生{number:02}"
            kind, target = rng.random(), rng.choice(self.scored)
            answers = self.get_correct_answers(rng.choice([*STYLES, "model"]))
            if number <= infinite_loop_count:
                answers[target] = self.render_with_body(target, "while True:\n    pass")
            elif kind < 0.3:
                answers = self.get_correct_answers()
                for mistaken_name in {target, rng.choice(self.scored)}:
                    # Some mistakes are commoner than others.
                    mistakes = self.exercises[mistaken_name].mistakes
                    mistake = rng.choices(mistakes, [1 / rank for rank in range(1, len(mistakes) + 1)])[0]
                    answers[mistaken_name] = self.render_with_mistake(mistaken_name, mistake.name)
            elif kind < 0.4:
                answers = dict(list(answers.items())[: rng.randrange(len(answers))])
            elif kind < 0.45:
                answers[target] = answers[target].replace("):", ")：", 1).replace(":\n", "：\n", 1)
            # No two students' code is the same, so nothing can be gained by caching.
            answers = {
                key: f"{source.rstrip()}\n\n\nversion_{number} = {rng.random()}" for key, source in answers.items()
            }
            notebook = self.create_notebook(answers, student_id, name, WRITTEN_ANSWER.format(number) if answers else "")
            if number % 7 == 0:
                add_cell(notebook, rng.randrange(len(notebook["cells"])), 'pd.read_csv(r"C:\\data\\西瓜.csv")')
            yield student_id, name, notebook


def add_cell(notebook: Notebook, cell_index: int, source: str, kind: str = "code") -> None:
    cell = {"cell_type": kind, "id": f"own-{len(notebook['cells'])}", "metadata": {}, "source": textwrap.dedent(source)}
    notebook["cells"].insert(cell_index, cell | ({"outputs": [], "execution_count": None} if kind == "code" else {}))
