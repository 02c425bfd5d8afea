"""The expected values and mistake outcomes of a `LearnerExercise`."""

from dataclasses import replace

from helpers.exercise import Example, LearnerExercise
from melon.checking.accuracy import clears_bar, create_bar
from melon.checking.serialization import encode
from melon.checking.spec import Case, Outcome

# Two learners with the same mistake may break ties differently, and so disagree on a few rows.
MIN_MISTAKE_AGREEMENT = 0.9


def create_learner_case(exercise: LearnerExercise, example: Example) -> Case:
    """Moves `y_test`, the last of `example.args`, from the arguments into the expected value."""
    *args, y_test = encode(example.args)
    return Case(example.title, example.group, args, [[create_bar(y_test, exercise.min_accuracy), 0]])


def generalise_outcome(case: Case, outcome: Outcome) -> Outcome:
    """Replaces a mistake's predictions by a bar, which other designs with the same mistake also match."""
    if outcome.value is None:
        return outcome
    (predictions, excess_depth), bar = outcome.value, case.expected_values[0][0]
    if not clears_bar(predictions, bar):
        bar = create_bar(predictions, MIN_MISTAKE_AGREEMENT)
    return replace(outcome, value=[bar, excess_depth])
