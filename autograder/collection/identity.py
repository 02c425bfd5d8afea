"""Identifies the author of one file. It matches only where every clue agrees."""

from dataclasses import dataclass, field

from autograder.collection.clues import Clue, ClueExtractor
from autograder.collection.names import is_han
from autograder.collection.roster import Roster, Student, normalize_name
from autograder.collection.submission import PROVISIONAL_ID_PREFIX
from autograder.io.spreadsheets import normalize_student_id
from autograder.io.student_id import InvalidStudentIdError, parse_student_id
from autograder.storage.attempts import Attempt

MAX_GROUP_SIZE = 6


@dataclass
class Identity:
    # Empty when unclear; several for a joint submission.
    student_ids: list[str] = field(default_factory=list)
    name: str = ""
    warning: str = ""
    # When unclear: the students whom a clue names, and those whom a clue only resembles.
    candidates: list[Student] = field(default_factory=list)
    partial_matches: list[Student] = field(default_factory=list)
    # Stated by the teacher or by nbgrader's directories, rather than inferred.
    is_confirmed: bool = False
    # The words in the path that may be the author's name.
    possible_names: frozenset[str] = frozenset()
    # For a joint submission: the students whom the path names.
    uploader_ids: list[str] = field(default_factory=list)


def confirm_identity(attempt: Attempt, student_ids: list[str], roster: Roster) -> Identity:
    """The identity that the teacher states."""
    identity = Identity(name=attempt.declared_name, is_confirmed=True)
    for student_id in student_ids:
        student = roster.find_by_id(student_id)
        # nbgrader finds a submission by its directory's name, so that spelling stands.
        identity.student_ids.append(student.id if student and student_id != attempt.directory else student_id)
        if student:
            identity.name = student.name
        elif roster:
            identity.warning = f"学号 {student_id} 不在名单上"
    return identity


def identify_author(attempt: Attempt, roster: Roster, extractor: ClueExtractor) -> Identity:
    if attempt.directory and not attempt.directory.startswith(PROVISIONAL_ID_PREFIX):
        identity = confirm_identity(attempt, [attempt.directory], roster)
        try:
            parse_student_id(attempt.directory)
        except InvalidStudentIdError:
            identity.warning = f"submitted/ 下的目录名 {attempt.directory} 不是有效的学号"
        return identity
    path_clues = extractor.get_path_clues(attempt)
    declared_id = extractor.parse_declared_id(attempt.declared_id)
    declared_name = extractor.parse_declared_name(attempt.declared_name)
    canvas_id = attempt.origin.account.removeprefix("Canvas user ")
    if student := roster.by_canvas_id.get(canvas_id):
        path_clues = [Clue(by_id=[student]), *path_clues]
    clues = [*path_clues, declared_id, declared_name]
    if any(clue.by_id or clue.by_name for clue in clues):
        identity = _identify_group(clues, path_clues) or _identify_listed_student(attempt, clues, declared_id, roster)
    else:
        identity = _identify_unlisted_student(attempt, path_clues, declared_id.ids)
        if roster and not identity.warning:
            identity.warning = f"学号 {identity.student_ids[0]} 不在名单上"
    identity.partial_matches = _sort_students({student for clue in clues for student in clue.partial_matches})
    # The innermost names, but none from outside the component that has the id.
    identity.possible_names = frozenset(next((c.names for c in reversed(path_clues) if c.names or c.ids), ()))
    return identity


def _identify_group(clues: list[Clue], path_clues: list[Clue]) -> Identity | None:
    """A clue that lists several students makes a joint submission, unless another clue names someone else."""
    groups = [set(clue.by_id) for clue in clues]
    groups += [clue.named_students for clue in clues if all(len(namesakes) == 1 for namesakes in clue.by_name)]
    group = max(groups, key=len)
    if not 1 < len(group) <= MAX_GROUP_SIZE:
        return None
    if not all(group.issuperset(clue.by_id) and not any(map(group.isdisjoint, clue.by_name)) for clue in clues):
        return None
    members = _sort_students(group)
    uploaders = {student for clue in path_clues for student in (clue.by_id or clue.named_students)}
    return Identity(
        [student.id for student in members],
        warning=_format_group_warning([f"{student.id} {student.name}".strip() for student in members]),
        uploader_ids=[student.id for student in uploaders],
    )


def _identify_listed_student(attempt: Attempt, clues: list[Clue], declared_id: Clue, roster: Roster) -> Identity:
    by_id = {student for clue in clues for student in clue.by_id}
    name_matches = [clue.named_students for clue in clues if clue.by_name]
    by_name = set.intersection(*name_matches) if name_matches else set()
    candidates = _sort_students(by_id.union(*name_matches))
    unlisted_ids = [student_id for student_id in declared_id.ids if not roster.find_by_id(student_id)]
    if len(by_id) == 1 and (not name_matches or by_id <= by_name):
        (student,) = by_id
    elif not by_id and len(by_name) == 1:
        (student,) = by_name
        # A namesake from another class would have a 学号 like anyone's.
        unlisted_ids += [number for clue in clues for number in clue.ids if len(number) == len(student.id)]
        if unlisted_ids:
            return Identity(warning=f"姓名在名单上，但学号 {unlisted_ids[0]} 不在", candidates=candidates)
    else:
        return Identity(
            warning="名单上有同名的学生" if by_name and not by_id else "学号和姓名对不上", candidates=candidates
        )
    warning = ""
    is_name_unknown = attempt.declared_name and student.name and not clues[-1].by_name
    if len(declared_id.ids) > 1:
        warning = _format_group_warning(declared_id.ids)
    elif is_name_unknown and not (by_id and name_matches and not is_han(normalize_name(attempt.declared_name))):
        warning = f"notebook 署名 {attempt.declared_name}，但 {student.id} 是 {student.name}"
    elif unlisted_ids and not name_matches:
        warning = f"notebook 里的学号 {unlisted_ids[0]} 不在名单上"
    return Identity([student.id], student.name, warning)


def _identify_unlisted_student(attempt: Attempt, path_clues: list[Clue], declared_ids: list[str]) -> Identity:
    # The nearest number counts: one further out may name the class or the day of the download.
    nearest = next((clue for clue in reversed(path_clues) if clue.ids), Clue())
    ids_in_path = {normalize_student_id(number) for clue in path_clues for number in clue.ids}
    if len(declared_ids) > MAX_GROUP_SIZE:
        return Identity(warning="notebook 里写了太多学号")
    if declared_ids:
        conflicting_ids = [number for number in nearest.ids if len(number) == len(declared_ids[0])]
        if conflicting_ids and ids_in_path.isdisjoint(map(normalize_student_id, declared_ids)):
            return Identity(warning=f"notebook 里写的是 {'、'.join(declared_ids)}，文件名里却是 {conflicting_ids[0]}")
        if len(declared_ids) > 1:
            return Identity(declared_ids, warning=_format_group_warning(declared_ids), uploader_ids=nearest.ids)
        return Identity(declared_ids, attempt.declared_name)
    numbers = nearest.ids
    if len(numbers) != 1:
        return Identity(warning="文件名里有几个数字都像学号" if numbers else "没有找到学号")
    chinese_names = [name for name in nearest.names if is_han(name)]
    return Identity(list(numbers), attempt.declared_name or (chinese_names[0] if len(chinese_names) == 1 else ""))


def _format_group_warning(members: list[str]) -> str:
    return f"这份作业署了多个人：{'、'.join(members)}"


def _sort_students(students: set[Student]) -> list[Student]:
    return sorted(students, key=lambda student: student.id)
