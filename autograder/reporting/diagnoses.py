"""diagnoses.csv: one row for each named mistake, unmet criterion and error of each student."""

from collections.abc import Iterator

from autograder.storage.results import Result
from melon.checking.grading import Verdict
from melon.checking.spec import ErrorKind

DIAGNOSIS_HEADINGS = ("student_id", "exercise", "kind", "name", "message")
GRADER_ERROR_NAMES = {kind.value: kind.name.lower() for kind in ErrorKind}


def list_diagnosis_rows(student_id: str, result: Result) -> list[tuple[str, ...]]:
    verdicts = (verdict for notebook in result.notebooks.values() for verdict in notebook.verdicts.values())
    return [(student_id, verdict.name, *row) for verdict in verdicts for row in _iterate_rows(verdict)]


def _iterate_rows(verdict: Verdict) -> Iterator[tuple[str, str, str]]:
    if not (diagnosis := verdict.diagnosis):
        return
    for name, hint in zip(verdict.mistakes, diagnosis.hints, strict=False):
        yield "mistake", name, hint
    if diagnosis.error:
        message = "\n".join(filter(None, [diagnosis.finding, "" if diagnosis.hints else diagnosis.hint]))
        yield "error", GRADER_ERROR_NAMES.get(diagnosis.error, diagnosis.error), message
    if diagnosis.title:  # without a counterexample, the function never ran or broke only a rule
        for name, weight, is_met in verdict.criteria:
            if not is_met:
                yield "criterion", name, f"没有做到这一项（占 {weight:.0%}）。"
