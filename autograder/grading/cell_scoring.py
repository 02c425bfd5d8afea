"""Selects and scores the test cells that a teacher wrote, under the settings that nbgrader documents."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.utils import determine_grade

from autograder import limits
from autograder.grading.checkpoint_caller import BUILTIN_ERRORS
from autograder.grading.message_redaction import redact_message
from autograder.grading.notebook_executor import CellRun, make_error_output
from autograder.grading.restore import RestoredNotebook
from autograder.grading.review_reasons import describe_environment_causes
from autograder.notebooks.cells import (
    HIDDEN_TESTS,
    STUDY_AID_ROLES,
    CellRole,
    RawCell,
    find_defined_names,
    get_cell_role,
    get_nbgrader_metadata,
)
from autograder.notebooks.master import Master
from autograder.sandbox.protocol import EnvironmentCause
from autograder.storage.results import NotebookResult

# nbgrader gives full points to a test that ends in one of these values, which rather suggest a failure.
FAILURE_VALUE = re.compile(r"False|nan|-(?!0\.0$)(\d[\d.e+-]*|inf)")
# Feedback shows no other name, as the student could build one from a hidden test's inputs.
ALLOWED_ERRORS = BUILTIN_ERRORS | {"CellTimeoutError", "DeadKernelError", "NotRun", "stderr"}


@dataclass(frozen=True)
class ExecutionSettings:
    cell_timeout: float
    skipped_tag: str
    ignored_stderr_pattern: str

    @classmethod
    def from_config(cls, config: Any) -> "ExecutionSettings":
        from nbgrader.preprocessors import Execute, IgnorePattern  # imports nbconvert, which a lesson does not need

        execute, ignore = Execute(config=config), IgnorePattern(config=config)
        # None, 0 and -1 mean no limit.
        timeout = execute.timeout if execute.timeout and execute.timeout > 0 else limits.NOTEBOOK_SECONDS
        return cls(timeout, execute.skip_cells_with_tag, ignore.pattern if ignore.enabled else "")


def list_cell_runs(restored: RestoredNotebook, settings: ExecutionSettings) -> list[CellRun]:
    return [
        CellRun(cell, cell_index in restored.student_cell_indexes)
        for cell_index, cell in enumerate(restored.cells)
        if cell["cell_type"] == "code"
        and get_cell_role(cell) not in (CellRole.CHECK, CellRole.SCORE, *STUDY_AID_ROLES)
        and settings.skipped_tag not in cell["metadata"].get("tags", [])
    ]


def assess_test_cells(
    master: Master,
    runs: list[CellRun],
    files: Mapping[str, Path],
    student_files: Collection[str],
    settings: ExecutionSettings,
    result: NotebookResult,
) -> None:
    """Adds the errors, messages and warnings of `runs` to `result`, and replaces the outputs of a false pass."""
    if not all(run.was_run for run in runs):
        result.warnings.append("崩溃或超时的单元格太多，后面的单元格没有运行")
    assigned_names = {name for cell in master.cells for name in _find_assigned_names(cell)}
    causes: set[EnvironmentCause] = set()
    has_seen_hidden_test = False
    for run in runs:
        has_seen_hidden_test |= not run.is_student_code and bool(HIDDEN_TESTS.search(run.cell["source"]))
        if not run.is_test:
            causes.add(run.environment_cause)
        if not (grade_id := get_nbgrader_metadata(run.cell).get("grade_id")) or get_cell_role(run.cell):
            continue
        if settings.ignored_stderr_pattern:
            run.cell["outputs"] = [
                output
                for output in run.cell["outputs"]
                if output.get("name") != "stderr" or not re.search(settings.ignored_stderr_pattern, output["text"])
            ]
        if error := _find_error(run):
            result.errors[grade_id] = error if error in ALLOWED_ERRORS else "Exception"
        if run.is_test and run.message:
            sources = _iterate_teacher_sources(master, files, student_files)
            result.messages[grade_id] = redact_message(run.message, sources) if has_seen_hidden_test else run.message
        if run.is_test and error:
            result.warnings += describe_environment_causes(grade_id, {*causes, run.environment_cause})
        elif run.is_test and (reason := _find_false_pass(run, assigned_names)):
            run.cell["outputs"] = [make_error_output("AssertionError", reason)]
            result.warnings.append(f"{grade_id}：{reason}，暂记 0 分")


def score_cell(cell: RawCell, result: NotebookResult) -> None:
    metadata = get_nbgrader_metadata(cell)
    if metadata.get("grade"):
        try:
            result.scores[metadata["grade_id"]] = determine_grade(nbformat.from_dict(cell))[0]
        except ValueError as error:
            result.scores[metadata["grade_id"]] = 0.0
            cell["outputs"] = [make_error_output("ValueError", str(error))]
            result.warnings.append(f"{metadata['grade_id']}：测试给出的分数超过了满分，暂记 0 分")


def _iterate_teacher_sources(
    master: Master, files: Mapping[str, Path], student_files: Collection[str]
) -> Iterator[str]:
    yield from (cell["source"] for cell in master.cells if cell["cell_type"] == "code")
    for name, path in files.items():
        if name.endswith(".py") and name not in student_files:
            yield path.read_text(encoding="utf-8", errors="replace")


def _find_assigned_names(cell: RawCell) -> frozenset[str]:
    """The functions that a solution cell asks the student to write."""
    return find_defined_names(cell["source"]) if get_nbgrader_metadata(cell).get("solution") else frozenset()


def _find_error(run: CellRun) -> str:
    names = [output["ename"] for output in run.cell["outputs"] if output["output_type"] == "error"]
    has_stderr = run.is_test and any(output.get("name") == "stderr" for output in run.cell["outputs"])
    return str(names[0]) if names else "stderr" if has_stderr else ""


def _find_false_pass(run: CellRun, assigned_names: set[str]) -> str:
    """Why a test that raised no error should not count as passed, or ""."""
    if "==" in run.suspicions:
        return "答案返回了一个与任何值都相等的对象"
    if replaced_names := [name for name in run.suspicions if name not in assigned_names]:
        return f"学生的代码重新定义了测试用到的 {'、'.join(replaced_names)}"
    for output in run.cell["outputs"]:
        if output["output_type"] == "execute_result" and FAILURE_VALUE.fullmatch(output["data"]["text/plain"]):
            return f"测试没有报错，但最后一行的值是 {output['data']['text/plain']}"
    return ""
