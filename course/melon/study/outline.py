"""What the build tells the kit about a lesson, besides its cases. It is stored in ID.checks.json."""

from dataclasses import dataclass, field

from melon.study.quiz import Quiz


@dataclass
class Outline:
    quizzes: dict[str, Quiz] = field(default_factory=dict)
    # Carried-over function -> "LESSON/FUNCTION", and -> its cell as released.
    carried_references: dict[str, str] = field(default_factory=dict)
    carried_stubs: dict[str, str] = field(default_factory=dict)
    # The grade_id of each written question, and the text that it is released with.
    questions: list[str] = field(default_factory=list)
    placeholder: str = ""
    has_identity: bool = False
    # Bound by the setup cell or by a provided cell.
    given_names: list[str] = field(default_factory=list)
    demonstration_names: list[str] = field(default_factory=list)
