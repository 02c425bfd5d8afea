"""§4.3: a tree changes only when its accuracy on the validation rows strictly rises.

A row with a gap ends in several leaves, so no node can be judged by its own rows' labels alone.
Both prunings keep the whole tree's class probabilities, and update the rows that a change touches.
"""

import numpy as np

from helpers.learner.criteria import find_first_best
from helpers.learner.growth import prune_node
from helpers.learner.routing import Router, Visit
from melon import Node


class Validation:
    """How a tree that is being changed classifies the validation rows."""

    def __init__(self, tree: Node, router: Router, labels: np.ndarray):
        self.labels = labels
        self.probabilities = router.compute_probabilities(tree)

    def adopt_if_better(self, rows: np.ndarray, change: np.ndarray) -> bool:
        before, labels = self.probabilities[rows], self.labels[rows]
        better = bool((find_first_best(before + change) == labels).sum() > (find_first_best(before) == labels).sum())
        if better:
            self.probabilities[rows] += change
        return better


class PrePruning:
    """§4.3.1: judges each split as growth makes it, starting from the leaf `root`."""

    def __init__(self, root: Node, router: Router, labels: np.ndarray):
        self.router = router
        self.validation = Validation(root, router, labels)
        self.visits = {id(root): router.visit_root(root)}

    def keep(self, node: Node) -> bool:
        visit = self.visits.pop(id(node), None)
        if visit is None:  # no validation row comes here, so accuracy cannot rise
            return False
        ended, child_visits = self.router.route_rows(visit)
        as_split = _sum_votes(visit, [(part, self.router.compute_votes(part)) for part in (ended, *child_visits)])
        if not self.validation.adopt_if_better(visit.rows, as_split - self.router.compute_votes(visit)):
            return False
        self.visits.update((id(part.node), part) for part in child_visits)
        return True


def post_prune(tree: Node, router: Router, labels: np.ndarray) -> None:
    """§4.3.2, in place: children before their parent, and siblings in branch order."""
    validation = Validation(tree, router, labels)
    steps, pending = [], [router.visit_root(tree)]
    while pending:
        visit = pending.pop()
        ended, child_visits = router.route_rows(visit)
        steps.append((visit, ended, child_visits))
        pending += child_visits
    subtree_votes: dict[int, np.ndarray] = {}
    for visit, ended, child_visits in reversed(steps):
        below = [(part, subtree_votes.pop(id(part.node))) for part in child_visits]
        votes, as_leaf = _sum_votes(visit, [(ended, router.compute_votes(ended)), *below]), router.compute_votes(visit)
        if child_visits and validation.adopt_if_better(visit.rows, as_leaf - votes):
            prune_node(visit.node)
            votes = as_leaf
        subtree_votes[id(visit.node)] = votes


def _sum_votes(visit: Visit, parts: list[tuple[Visit, np.ndarray]]) -> np.ndarray:
    """Adds up the votes for parts of a visit's rows. Routing keeps rows in rising order."""
    total = np.zeros((len(visit.rows), parts[0][1].shape[1]))
    for part, votes in parts:
        total[np.searchsorted(visit.rows, part.rows)] += votes
    return total
