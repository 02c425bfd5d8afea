"""The pictures that a student pasted into an answer. Results hold only the text."""

import json
from typing import Any

from autograder.notebooks.cells import get_nbgrader_metadata
from autograder.notebooks.master import Item
from autograder.storage.assignment import Assignment


def load_answer_attachments(assignment: Assignment, student_id: str, item: Item, answer: str) -> dict[str, Any]:
    """For `render_markdown`. No file is read unless `answer` refers to an attachment."""
    if "attachment:" not in answer:
        return {}
    path = assignment.course.get_autograded_path(student_id, assignment.name, item.notebook)
    try:
        cells = json.loads(path.read_bytes())["cells"]
    except (FileNotFoundError, ValueError):  # derived data, which the next grading run restores
        return {}
    answer_cells = (cell for cell in cells if get_nbgrader_metadata(cell).get("grade_id") == item.name)
    return next((cell.get("attachments", {}) for cell in answer_cells), {})
