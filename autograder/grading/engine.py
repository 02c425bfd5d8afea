"""Grades one notebook. `xigua grade` and `nbgrader autograde` both come here."""

import functools
import importlib.util
import json
import os
import re
import sys
from collections.abc import Mapping
from itertools import filterfalse
from pathlib import Path
from typing import Any

import autograder
import melon
from autograder.grading.cell_scoring import ExecutionSettings, assess_test_cells, list_cell_runs, score_cell
from autograder.grading.execution_cache import CachingLessonGrader, ExecutionCache, compute_key
from autograder.grading.lesson_executor import ExerciseResult
from autograder.grading.notebook_executor import make_error_output, make_result_output, make_stream_output, run_cells
from autograder.grading.program import build_program
from autograder.grading.reference_client import ReferenceSolutions
from autograder.grading.restore import RestoredNotebook, restore_notebook
from autograder.io.digest import compute_digest
from autograder.notebooks.cells import CellRole, get_cell_role, get_nbgrader_metadata
from autograder.notebooks.master import ItemKind, Master
from autograder.notebooks.submitted_notebook import SubmittedNotebook
from autograder.sandbox.host.pool import WorkerPool
from autograder.storage.assignment import Assignment, load_setup_code
from autograder.storage.cases import load_full_spec, load_registry
from autograder.storage.course import Step
from autograder.storage.results import NotebookResult
from helpers.compiler.sources import render_source
from melon.checking.grading import Verdict

NON_DATA_NAME = re.compile(r"\.ipynb_checkpoints|__pycache__|.*\.ipynb|timestamp\.txt|submission_secret\.txt|\..*\.tmp")
# A child has the kit loaded, and gets its cases from the trusted process.
KIT_FILE = re.compile(r"melon(/.*|\.py)|.*\.checks\.json")
IMPORTED_PACKAGE = re.compile(r"^\s*(?:from|import)\s+(\w+)", re.MULTILINE)


class Engine:
    def __init__(self, assignment: Assignment, pool: WorkerPool) -> None:
        self.assignment, self._pool = assignment, pool
        course, registry = assignment.course, load_registry(assignment.course)
        references = [reference for master in assignment.masters for reference in master.exercises.values()]
        self.specs = {spec.name: spec for spec in (load_full_spec(course, reference) for reference in references)}
        self._solution_sources = [render_source(registry.get_exercise(name).answer) for name in references]
        solutions = ReferenceSolutions(self._solution_sources)
        self._lesson_graders = {
            master.name: CachingLessonGrader(pool, [self.specs[name] for name in master.exercises], solutions)
            for master in assignment.masters
        }
        # A lesson runs with the files that students got; stock nbgrader copies those of source/.
        directory = (course.get_release_directory if self.specs else course.get_source_directory)(assignment.name)
        self._files = self._remove_kit_files(_list_data_files(directory))
        self._file_digests = {path: compute_digest(path.read_bytes()) for path in self._files.values()}
        has_test_cells = any(map(_has_test_cells, assignment.masters))
        self._settings = ExecutionSettings.from_config(course.config) if has_test_cells else None

    @functools.cached_property
    def cache_key(self) -> str:
        """Changes with anything but the submission that could change a score, the grader's own code included."""
        return compute_key(
            self.assignment.masters, self.specs, self._settings, self._solution_sources, self._grader_key
        )

    @functools.cached_property
    def _grader_key(self) -> str:
        """Covers what every child shares: the grader, the kit, the installed packages and the setup code."""
        paths = [*Path(autograder.__path__[0]).rglob("*.py"), *Path(melon.__path__[0]).rglob("*.*")]
        code = [compute_digest(path.read_bytes()) for path in sorted(paths) if "__pycache__" not in path.parts[-2:]]
        # Installing a missing package, or another version of one, changes the listing of its directory.
        directories = sorted(Path(path) for path in sys.path if path.endswith(("site-packages", "dist-packages")))
        packages = [sorted(path.name for path in directory.glob("*.dist-info")) for directory in directories]
        return compute_key(code, packages, sys.version, load_setup_code(self.assignment.course, self.assignment.name))

    def compute_environment_key(self, files: Mapping[str, Path]) -> str:
        """Changes with anything that a child gets, other than the cells and the cases."""
        digests = {
            name: self._file_digests.get(path) or compute_digest(path.read_bytes()) for name, path in files.items()
        }
        return compute_key(self._grader_key, sorted(digests.items()))

    def get_execution_files(self, student_id: str, companion_files: Mapping[str, Path]) -> dict[str, Path]:
        """As in stock nbgrader, a student's own files run with the notebook, and the master's replace them."""
        course, name = self.assignment.course, self.assignment.name
        submitted_files = _list_data_files(course.get_student_directory(Step.SUBMITTED, student_id, name))
        student_files = self._remove_kit_files(submitted_files | dict(companion_files))
        student_files = {file: path for file, path in student_files.items() if not self._shadows_package(file)}
        preserved_names = course.config.Autograde.get("exclude_overwriting", {}).get(name, [])
        return student_files | {
            file: path for file, path in self._files.items() if file not in preserved_names or file not in student_files
        }

    def grade_notebook(
        self,
        master: Master,
        submitted_notebook: SubmittedNotebook,
        files: Mapping[str, Path],
        cache: ExecutionCache | None = None,
    ) -> tuple[dict[str, Any], NotebookResult]:
        """The autograded notebook, and the result."""
        restored = restore_notebook(master, submitted_notebook)
        result = NotebookResult(restored.answers, repairs=restored.repairs, warnings=restored.warnings)
        cache, environment_key = cache or ExecutionCache(), self.compute_environment_key(files)
        if master.exercises:
            answer_indexes = {restored.cell_indexes[name] for name in master.exercises if restored.answers[name]}
            answers = [restored.cells[index]["source"] for index in sorted(answer_indexes)]
            program = build_program(master, submitted_notebook, answers)
            results = self._lesson_graders[master.name].grade_program(program, files, environment_key, cache)
            _add_exercise_results(results, submitted_notebook, restored, result)
        if _has_test_cells(master):
            self._run_test_cells(master, restored, files, environment_key, cache, result)
        for cell in restored.cells:
            score_cell(cell, result)
        return master.notebook | {"cells": restored.cells}, result

    def _run_test_cells(
        self,
        master: Master,
        restored: RestoredNotebook,
        files: Mapping[str, Path],
        environment_key: str,
        cache: ExecutionCache,
        result: NotebookResult,
    ) -> None:
        assert self._settings
        student_files = [file for file in files if file.endswith(".py") and files[file] != self._files.get(file)]
        runs, timeout = list_cell_runs(restored, self._settings), self._settings.cell_timeout

        def execute() -> list[list[Any]]:
            run_cells(self._pool, runs, files, student_files, timeout)
            return [run.to_record() for run in runs]

        cells = [(run.cell["source"], run.is_test, run.is_student_code) for run in runs]
        records = cache.get_or_compute(compute_key(environment_key, cells, student_files, timeout), execute)
        for run, record in zip(runs, records, strict=True):
            run.load_record(record)
        assess_test_cells(master, runs, files, student_files, self._settings, result)

    def _remove_kit_files(self, files: Mapping[str, Path]) -> dict[str, Path]:
        return {file: path for file, path in files.items() if not (self.specs and KIT_FILE.fullmatch(file))}

    def _shadows_package(self, file: str) -> bool:
        """Whether `file` would be imported in place of a package or module that the master's cells import."""
        package = file.partition("/")[0] if "/" in file else file.partition(".")[0]
        is_code = file.endswith((".py", ".pyc", ".so"))
        return is_code and file not in self._files and package in self._imported_packages

    @functools.cached_property
    def _imported_packages(self) -> set[str]:
        """Those that are installed or are the teacher's files. A master may also import a student's module."""
        cells = (cell for master in self.assignment.masters for cell in master.cells if cell["cell_type"] == "code")
        names = {name for cell in cells for name in IMPORTED_PACKAGE.findall(cell["source"])}
        return {name for name in names if f"{name}.py" in self._files or _is_installed(name)}


def _add_exercise_results(
    results: list[ExerciseResult],
    submitted_notebook: SubmittedNotebook,
    restored: RestoredNotebook,
    result: NotebookResult,
) -> None:
    """Adds the verdicts and warnings to `result`, and sets the outputs of the check and scoring cells."""
    result.verdicts = {item.verdict.name: item.verdict for item in results}
    result.warnings += [warning for item in results for warning in item.warnings]
    for name, verdict in result.verdicts.items():
        if name in submitted_notebook.passed_checks and not verdict.public_passed:
            result.warnings.append(f"{name}：保存的输出显示自测通过，评分时却没有通过")
        if (version_count := restored.version_counts.get(name, 0)) > 1:
            notes = result.repairs if verdict.passed else result.warnings
            notes.append(f"{name}：有 {version_count} 个不同的版本，按得分最高的计分")
    for cell in restored.cells:
        metadata = get_nbgrader_metadata(cell)
        if get_cell_role(cell) in (CellRole.CHECK, CellRole.SCORE):
            verdict = result.verdicts[metadata["grade_id"].rpartition("_")[0]]
            scored = get_cell_role(cell) is CellRole.SCORE
            cell["outputs"] = (
                [make_result_output(repr(verdict.score(metadata["points"])))]
                if scored
                else _render_verdict_outputs(verdict)
            )


def _has_test_cells(master: Master) -> bool:
    """A teacher may also have added assert cells to a lesson's master."""
    return not master.exercises or any(item.kind is ItemKind.TEST for item in master.items)


def _is_installed(package: str) -> bool:
    # A child cannot read our `helpers`, and `__main__` may have no spec.
    spec = None if package in ("helpers", "__main__") else importlib.util.find_spec(package)
    return bool(spec and spec.origin)


def _render_verdict_outputs(verdict: Verdict) -> list[dict[str, Any]]:
    if verdict.diagnosis is None:
        return [make_stream_output("stdout", f"✓ {verdict.name}")]
    parts = (verdict.diagnosis.title, verdict.diagnosis.finding, verdict.diagnosis.hint)
    return [make_error_output(f"✗ {verdict.name}", "\n".join(filter(None, parts)))]


def _list_data_files(directory: Path) -> dict[str, Path]:
    paths = []
    for parent, directory_names, file_names in os.walk(directory):
        directory_names[:] = filterfalse(NON_DATA_NAME.fullmatch, directory_names)
        paths += [Path(parent, name) for name in filterfalse(NON_DATA_NAME.fullmatch, file_names)]
    inside = (path for path in sorted(paths) if path.is_file() and path.resolve().is_relative_to(directory.resolve()))
    return {path.relative_to(directory).as_posix(): path for path in inside}


def encode_notebook(notebook: dict[str, Any]) -> bytes:
    return json.dumps(notebook, ensure_ascii=False).encode("utf-8", "replace")
