"""An exercise's criteria as data."""

from helpers.errors import ExerciseError
from helpers.exercise import EDGE_CRITERION, GENERATED_TITLE, Criterion, Exercise
from melon.checking.serialization import decode
from melon.checking.similarity import TREE_PARTS
from melon.checking.spec import Case, CriterionRecord, Spec


def build_criterion_records(exercise: Exercise, spec: Spec) -> list[CriterionRecord]:
    criteria = exercise.criteria
    for criterion in criteria:
        if criterion.weight <= 0 or [other.name for other in criteria].count(criterion.name) > 1:
            raise ExerciseError(f"{spec.name}: the criterion “{criterion.name}” needs a unique name and a weight > 0.")
        if not (criterion.part in ("", "size", *TREE_PARTS) or criterion.part.isdigit()):
            raise ExerciseError(f"{spec.name}: the criterion “{criterion.name}” has unknown part {criterion.part!r}.")
        if criterion.when is not None and not any(criterion.name in case.criteria for case in spec.cases):
            raise ExerciseError(f"{spec.name}: no public case exercises the criterion “{criterion.name}”.")
    return [
        {"name": c.name, "weight": c.weight, "part": c.part, "conditional": c.when is not None, "hint": c.hint}
        for c in criteria
    ]


def list_case_criteria(exercise: Exercise, case: Case) -> list[str]:
    """The conditional criteria that `case` exercises. Its mistake outcomes must already be compiled."""

    def is_exercised(criterion: Criterion) -> object:
        if criterion is EDGE_CRITERION:
            return case.group == "edge" and case.title != GENERATED_TITLE
        if callable(criterion.when):
            return criterion.when(*decode(case.args))
        return criterion.when in case.mistake_outcomes

    return [criterion.name for criterion in exercise.criteria if is_exercised(criterion)]
