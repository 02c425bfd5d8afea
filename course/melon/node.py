"""决策树的结点。一棵树就是它的根结点。"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from melon.rendering.tree import render_tree_svg


@dataclass(repr=False)
class Node:
    """没有 children 的结点是叶结点。

    label         落到这里的训练样本中最多的类别；内部结点也要有
    weights       各类别的样本数（或权重之和），如 {"是": 8, "否": 9}
    attribute     划分属性
    threshold     连续属性或斜划分的划分点
    children      分支：键是属性的取值；有 threshold 时，键是 "<=" 和 ">"
    coefficients  斜划分中各属性的系数，如 {"密度": -0.8, "含糖率": -0.044}
    """

    label: Any
    weights: dict[Any, float] = field(default_factory=dict)
    attribute: Any = None
    threshold: float | None = None
    children: dict[Any, Node] = field(default_factory=dict)
    coefficients: dict[str, float] | None = None

    @property
    def is_leaf(self) -> bool:
        return not self.children

    def walk(self, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Node]]:
        """先根后子地给出每个结点，以及从根走到它所经过的分支。"""
        yield path, self
        for branch, child in self.children.items():
            yield from child.walk((*path, branch))

    def tested(self) -> str:
        """这个结点考察的量：一个属性，或者几个属性的线性组合。"""
        if self.coefficients is None:
            return str(self.attribute)
        terms = " + ".join(f"{weight:.3f}×{name}" for name, weight in self.coefficients.items())
        return terms.replace("+ -", "- ")

    def condition(self, branch: Any) -> str:
        """走某个分支的条件，如 "纹理 = 清晰"、"密度 ≤ 0.3815"。"""
        if self.threshold is None:
            return f"{self.tested()} = {branch}"
        return f"{self.tested()} {'≤' if branch == '<=' else branch} {self.threshold:.6g}"

    def counts(self) -> str:
        """各类别的样本数，如 "否 9 · 是 8"。"""
        present = sorted((str(label), weight) for label, weight in self.weights.items() if weight)
        shown = (f"{label}{': ' if label.isascii() else ' '}{round(weight, 2):g}" for label, weight in present)
        return " · ".join(shown) or "无样本"

    def __repr__(self) -> str:
        return "\n".join([f"{self.label}（{self.counts()}）", *self._branch_lines("")])

    def _branch_lines(self, indent: str) -> Iterator[str]:
        for position, (branch, child) in enumerate(self.children.items(), 1):
            last = position == len(self.children)
            verdict = f" → {child.label}" if child.is_leaf else ""
            yield f"{indent}{'└' if last else '├'}─ {self.condition(branch)}{verdict}（{child.counts()}）"
            yield from child._branch_lines(indent + ("   " if last else "│  "))

    def _repr_svg_(self) -> str | None:
        return render_tree_svg(self)
