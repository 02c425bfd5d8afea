"""The statistics that Chinese departments use for a class's scores."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from autograder.notebooks.master import Item
from autograder.reporting.grade_summary import GradeSummary

# (lowest score out of 100, name, range)
BANDS = [
    (90, "优秀", "90–100"),
    (80, "良好", "80–89"),
    (70, "中等", "70–79"),
    (60, "及格", "60–69"),
    (0, "不及格", "0–59"),
]
# Kelley's share of the class in each of the upper and lower groups.
GROUP_SHARE = 0.27
MIN_DISCRIMINATION_COUNT = 10
NO_CLASS = "未分班"
Student = TypeVar("Student")


@dataclass(frozen=True)
class ScoreStatistics:
    count: int
    mean: float
    median: float
    # Of the population, as Excel's STDEV.P.
    standard_deviation: float
    highest: float
    lowest: float
    # (name, range, count), best first
    bands: list[tuple[str, str, int]]

    @property
    def pass_rate(self) -> float:
        return 1 - self.bands[-1][2] / self.count

    @property
    def excellence_rate(self) -> float:
        return self.bands[0][2] / self.count


@dataclass(frozen=True)
class ItemStatistics:
    # Students whose answer has a score, and those of them with full points.
    count: int
    full_count: int
    mean: float
    # The mean as a share of the points.
    score_rate: float
    # The upper group's score rate less the lower group's. None in a small class.
    discrimination: float | None


def compute_score_statistics(scores: Sequence[float], max_score: float) -> ScoreStatistics | None:
    if not scores or max_score <= 0:
        return None
    percentages = (max(0, round(100 * score / max_score, 6)) for score in scores)
    counts = Counter(next(name for low, name, _range in BANDS if value >= low) for value in percentages)
    bands = [(name, score_range, counts[name]) for _low, name, score_range in BANDS]
    mean, median, deviation = statistics.fmean(scores), statistics.median(scores), statistics.pstdev(scores)
    return ScoreStatistics(len(scores), mean, median, deviation, max(scores), min(scores), bands)


def compute_item_statistics(summaries: Iterable[GradeSummary], item: Item) -> ItemStatistics | None:
    # Until every answer is graded, the automatic score ranks the students.
    graded = [(summary, score) for summary in summaries if (score := summary.scores.get(item)) is not None]
    if not graded or not item.points:
        return None
    is_complete = not any(summary.needs_manual_grade for summary, _score in graded)
    by_total: dict[float, list[float]] = defaultdict(list)
    for summary, score in graded:
        total = sum(filter(None, summary.scores.values())) if is_complete else summary.auto_score or 0.0
        by_total[round(total, 4)].append(score)
    # Tied students share their mean, so the result does not depend on their order.
    ranked = [mean for _total, tied in sorted(by_total.items()) for mean in [statistics.fmean(tied)] * len(tied)]
    discrimination = None
    if len(ranked) >= MIN_DISCRIMINATION_COUNT:
        size = round(GROUP_SHARE * len(ranked))
        discrimination = (statistics.fmean(ranked[-size:]) - statistics.fmean(ranked[:size])) / item.points
    mean, full_count = statistics.fmean(ranked), sum(score >= item.points for _summary, score in graded)
    return ItemStatistics(len(graded), full_count, mean, mean / item.points, discrimination)


def group_by_class(students: Iterable[Student], get_class: Callable[[Student], str]) -> dict[str, list[Student]]:
    """In natural order (2班 before 10班), with the students who have no class last."""
    groups: dict[str, list[Student]] = defaultdict(list)
    for student in students:
        groups[get_class(student) or NO_CLASS].append(student)
    names = sorted(groups, key=lambda name: (name == NO_CLASS, re.sub(r"\d+", lambda run: run[0].zfill(20), name)))
    return {name: groups[name] for name in names}
