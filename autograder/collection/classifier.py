"""Tells by its content which notebook of the course a submission is, and whose it says it is."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator

from autograder.errors import InputErrorKind
from autograder.io.spreadsheets import normalize_text
from autograder.notebooks.cells import (
    OTHER_TEXT_STUBS,
    CellRole,
    find_defined_names,
    get_cell_role,
    get_nbgrader_metadata,
    read_notebook,
)
from autograder.notebooks.submitted_notebook import InvalidNotebookError, SubmittedNotebook, parse_submitted_notebook
from autograder.storage.course import Course

# Shorter cells, such as `import numpy as np`, turn up in any notebook.
DISTINCTIVE_LENGTH = 40


class NotebookClassifier:
    def __init__(self, course: Course, assignment: str) -> None:
        self._assignment = assignment
        self._weights: dict[tuple[str, str], Counter[str]] = {}
        self._released: set[str] = {*OTHER_TEXT_STUBS}
        # By notebook of this assignment: the functions that students write.
        self._functions: dict[str, set[str]] = {}
        paths = (
            path for name in course.list_assignments() for path in course.get_release_directory(name).glob("*.ipynb")
        )
        for path in sorted(paths):
            notebook = read_notebook(path)
            released = parse_submitted_notebook(notebook)
            weights = Counter(set(_extract_features(released)))
            # A lesson's own exercises say more than those it carries over.
            scored = (
                get_nbgrader_metadata(cell)["grade_id"]
                for cell in notebook["cells"]
                if get_cell_role(cell) is CellRole.SCORE
            )
            weights.update(f"def {grade_id.removesuffix('_score')}" for grade_id in scored)
            self._weights[path.parent.name, path.stem] = weights
            self._released.update(cell.source.strip() for cell in released.cells)
            if path.parent.name == assignment:
                solutions = (cell for cell in notebook["cells"] if get_nbgrader_metadata(cell).get("solution"))
                self._functions[path.stem] = {name for cell in solutions for name in find_defined_names(cell["source"])}

    def classify_notebook(self, submitted_notebook: SubmittedNotebook) -> str:
        features = set(_extract_features(submitted_notebook))
        scores = {key: sum(weights[feature] for feature in features) for key, weights in self._weights.items()}
        assignment, notebook = max(scores, key=lambda key: (scores[key], key[0] == self._assignment))
        if not scores[assignment, notebook]:
            raise InvalidNotebookError(
                f"这不是本课程的 notebook，请学生交 {self._assignment}", InputErrorKind.UNRELATED
            )
        if assignment != self._assignment:
            raise InvalidNotebookError(
                f"这是 {assignment} 的作业，请学生交 {self._assignment}", InputErrorKind.OTHER_ASSIGNMENT
            )
        return notebook

    def is_fragment(self, submitted_notebook: SubmittedNotebook, notebook: str) -> bool:
        weights = self._weights[self._assignment, notebook]
        features = {feature for feature in _extract_features(submitted_notebook) if weights[feature]}
        functions = {f"def {name}" for name in self._functions[notebook]}
        has_released_cell = any(feature.startswith(("id ", "grade_id ")) for feature in features)
        return not has_released_cell and not functions <= features

    def defines_exercise(self, source: str) -> bool:
        return any(functions & find_defined_names(source) for functions in self._functions.values())

    def compute_answer_digest(self, submitted_notebook: SubmittedNotebook) -> str:
        """A digest of what the student wrote, 学号 and 姓名 apart; "" for a blank copy."""
        answers = []
        for cell in submitted_notebook.cells:
            source = re.sub(r"(?m)^(学号|姓名) *=.*", "", cell.source).strip()
            is_changed = source and source not in self._released and cell.source.strip() not in self._released
            # Only Jupyter honours `locked`, so other editors may have put code there.
            if is_changed and (cell.kind == "code" or not cell.locked):
                answers.append(source + (json.dumps(cell.attachments) if cell.attachments else ""))
        return hashlib.sha256("\0".join(answers).encode()).hexdigest()[:16] if answers else ""


def extract_identity_field(label: str, submitted_notebook: SubmittedNotebook) -> str:
    """The value after 学号 or 姓名, full-width or not, without the quotes and brackets of a string or list."""
    pattern = re.compile(rf"(?:^[#*\s]*|[;,]\s*|\s){label}\**\s*[=:]((?:(?![;,]?\s*(?:学号|姓名|班级)\s*[=:])[^#])*)")
    for cell in submitted_notebook.cells:
        for line in cell.source.split("\n") if label in cell.source else ():
            text = normalize_text(line[:200])
            if text.lstrip("#* ").startswith(("学号", "姓名", "班级")) and (match := pattern.search(text)):
                value = " ".join(re.sub(r"""\\?["'“”‘’]|[\[\]()*]""", " ", match[1]).split())
                if value := value.strip(",; "):
                    return value
    return ""


def _extract_features(submitted_notebook: SubmittedNotebook) -> Iterator[str]:
    for cell in submitted_notebook.cells:
        yield from (f"def {name}" for name in find_defined_names(cell.source))
        if cell.grade_id:
            yield f"grade_id {cell.grade_id}"
        if len(cell.id) >= 8:
            yield f"id {cell.id}"
        if len(cell.source) >= DISTINCTIVE_LENGTH:
            yield cell.source.strip()
