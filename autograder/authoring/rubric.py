"""Derives a question's rubric from its marking guide, in which each item is a line such as `- 4 分：…`."""

import re
from dataclasses import dataclass
from typing import Any

from autograder.io.digest import compute_digest
from autograder.notebooks.cells import get_nbgrader_metadata, read_notebook
from autograder.storage.course import Course
from autograder.storage.journal import Journal, RubricEntry
from autograder.storage.manual_grades import CellKey, ManualRecords

ITEM = re.compile(r"^[-*+] +\**(-?\d+(?:\.\d+)?) *(?:分|points?|pts?)\** *[:：]\** *(.+(?:\n +\S.*)*)\n?", re.MULTILINE)
GUIDE_REGION = re.compile(r"BEGIN (?:SOLUTION|MARK SCHEME).*\n([\s\S]*?)^.*END (?:SOLUTION|MARK SCHEME)", re.MULTILINE)
# Of the items that were added while marking, which no guide describes.
ADDED_ID_PREFIX = "added-"


@dataclass(frozen=True)
class Guide:
    rubric: RubricEntry
    # The Markdown around the items.
    remarks: str


def load_guides(course: Course, assignment: str) -> dict[CellKey, Guide]:
    """A code cell's guide is empty, because it would be a solution."""
    guides = {}
    for path in sorted(course.get_source_directory(assignment).glob("*.ipynb")):
        for cell in read_notebook(path)["cells"]:
            metadata = get_nbgrader_metadata(cell)
            if metadata.get("grade") or metadata.get("task"):
                source = cell["source"] if cell["cell_type"] == "markdown" else ""
                text = "\n".join(GUIDE_REGION.findall(source)) or (source if metadata.get("solution") else "")
                key = (path.stem, metadata["grade_id"])
                guides[key] = _parse_guide(key, text, float(metadata.get("points", 0)))
    return guides


def sync_rubrics(journal: Journal) -> None:
    """Carries edits of the marking guides into the rubrics that are in use. The caller holds the journal's lock."""
    if rubrics := ManualRecords(journal.read_entries(), {}).rubrics:
        guides = load_guides(journal.course, journal.assignment)
        edited_keys = [
            key for key in rubrics if key in guides and rubrics[key].guide_digest != guides[key].rubric.guide_digest
        ]
        journal.append_entries([_merge_rubrics(rubrics[key], guides[key].rubric) for key in edited_keys])


def _parse_guide(key: CellKey, text: str, points: float) -> Guide:
    matches = [(float(item_points), item_text.strip()) for item_points, item_text in ITEM.findall(text)]
    items = [{"id": f"item-{number}", "text": text, "points": value} for number, (value, text) in enumerate(matches, 1)]
    # The items are shares of their own sum, so the question's points can change without the guide.
    total = sum(value for value, _text in matches if value > 0) or points
    return Guide(RubricEntry(*key, total, items, compute_digest(repr(matches).encode())), ITEM.sub("", text).strip())


def _merge_rubrics(old: RubricEntry, new: RubricEntry) -> RubricEntry:
    """An item keeps its id, and so the answers that have it, if its text is unchanged or was reworded in place."""
    old_items = [item for item in old.items if not item["id"].startswith(ADDED_ID_PREFIX)]
    old_ids, new_texts = {item["text"]: item["id"] for item in old_items}, [item["text"] for item in new.items]
    unmatched_ids = [item["id"] for item in old_items if item["text"] not in new_texts]
    unmatched_texts = [text for text in new_texts if text not in old_ids]
    if len(unmatched_ids) == len(unmatched_texts):
        old_ids.update(zip(unmatched_texts, unmatched_ids, strict=True))
    items: list[dict[str, Any]] = [
        item | {"id": old_ids.get(item["text"], f"item-{compute_digest(item['text'].encode())[:8]}")}
        for item in new.items
    ]
    scale = new.points / old.points if old.points else 1
    items += [item | {"points": item["points"] * scale} for item in old.items if item not in old_items]
    return RubricEntry(new.notebook, new.grade_id, new.points, items, new.guide_digest)
