"""Records a teacher's decision on one attempt, as if it had been typed in identities.csv."""

from autograder.collection.decisions import IGNORE, DecisionSheet
from autograder.collection.migration import migrate_attempts
from autograder.collection.recorder import AttemptRecorder
from autograder.collection.roster import Roster
from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.student_id import InvalidStudentIdError
from autograder.storage.assignment import Assignment
from autograder.storage.attempts import AttemptStore


def record_decision(
    assignment: Assignment, roster: Roster, label: str, student_id: str | None = None, is_chosen: bool | None = None
) -> None:
    """The next collection applies the decision. The caller holds the course's lock.

    `student_id` is an id, several joined by 、, `IGNORE`, or "" to withdraw the decision. `is_chosen` says whether
    this attempt is the one that counts. None leaves either unchanged.
    """
    store = AttemptStore(assignment.course, assignment.name)
    sheet = DecisionSheet(assignment.course, assignment.name, roster)
    attempt = next((attempt for attempt in store.attempts if attempt.label == label), None)
    if attempt is None:
        raise XiguaError(_("{assignment} has no file {label}.").format(assignment=assignment.name, label=label))
    migrate_attempts(AttemptRecorder(assignment, store), assignment.name)
    if is_chosen and not attempt.notebook:
        raise XiguaError(_("{label} cannot be graded, so it cannot be the attempt that counts.").format(label=label))
    if student_id is not None:
        try:
            owners = sheet.parse_owners(student_id.strip())
        except InvalidStudentIdError as error:
            raise XiguaError(f"{error}.") from None
        # An account's row exists if we asked about the account, and then the answer applies to all its files.
        account = attempt.origin.account
        is_for_account = owners != [IGNORE] and sheet.has_row(account) and not sheet.find_owners([label])
        sheet.set_owners(account if is_for_account else label, owners)
    if is_chosen is not None:
        sheet.set_chosen(label, is_chosen)
        # Moved to the end, where it outranks an earlier choice for the same student.
        store.choices.pop(label, None)
        store.choices[label] = None
        store.save()
    sheet.save()
