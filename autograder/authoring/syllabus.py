"""Writes course/syllabus.md from the lessons, so that its points and marking guides cannot drift."""

import re
from itertools import pairwise

from autograder.authoring.lesson import read_lesson
from autograder.io.atomic import write_atomically
from autograder.storage.course import Course, has_graded_cells

INTRODUCTION = """# 教学大纲与评分要点

周志华《机器学习》第 4 章“决策树”。本文件含简答题的答案，**不要发给学生**。
它由 `xigua build` 根据各课的 Markdown 生成；要改，请改那一课。

编程题自动评分，简答题由老师在 Formgrader 里批改。
后面的课要用到前面写过的函数，笔记本会从学生以前的作业里找到并填入；这些函数不计分，写错了也不连累别的题。
"""


def write_syllabus(course: Course) -> None:
    if has_graded_cells(course.syllabus_path):  # a teacher's lesson, which must not be overwritten
        course.validate_lesson_name(course.syllabus_path.stem)
    overview = ["| 课 | 书上的节 | 学时 | 编程题 | 简答题 | 先修 |", "|---|---|---|---|---|---|"]
    details = []
    for lesson in course.list_lessons():
        document = read_lesson(course, lesson)
        metadata, cells = document.metadata.get("xigua", {}), document.cells
        exercises = {
            cell.metadata.exercise.rpartition("/")[2]: cell.metadata.points
            for cell in cells
            if "exercise" in cell.metadata
        }
        questions = [(before, cell) for before, cell in pairwise(cells) if "question" in cell.metadata]
        carried = [cell.metadata.carry.rpartition("/")[2] for cell in cells if "carry" in cell.metadata]
        provided = [cell.metadata.provided.rpartition("/")[2] for cell in cells if "provided" in cell.metadata]
        points = f"{sum(exercises.values()):g} 分 | {sum(cell.metadata.points for _, cell in questions):g} 分"
        sections, hours, needs = (metadata.get(key, "") for key in ("sections", "hours", "needs"))
        overview.append(f"| `{lesson}` | {sections} | {hours} | {points} | {needs} |")
        details += [
            "#" + cells[0].source.partition("\n")[0] if cells[0].source.startswith("# ") else f"## {lesson}",
            f"**目标**：{metadata.get('goals', '')}",
            "**编程题**：" + "、".join(f"`{name}`（{points:g} 分）" for name, points in exercises.items()),
            *(["**沿用的函数**：" + "、".join(f"`{name}`" for name in carried)] if carried else []),
            *(["**直接提供的函数**：" + "、".join(f"`{name}`" for name in provided)] if provided else []),
        ]
        for before, cell in questions:
            prompt = re.split(r"^#+ .*$", before.source, flags=re.MULTILINE)[-1].strip()
            quoted = "\n".join(f"> {line}".rstrip() for line in prompt.splitlines())
            details += [f"### 简答题 `{cell.metadata.question}`（{cell.metadata.points:g} 分）", quoted, cell.source]
    write_atomically(
        course.syllabus_path,
        "\n\n".join([INTRODUCTION.strip(), "\n".join(overview), *details]) + "\n",
    )
