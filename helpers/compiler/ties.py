"""Lists everything that a function can return when its ties are broken in every way.

Reference solutions make each choice with the builtin `max` or `min` and a numeric `key`. Putting our
own two in their namespace turns every tie into a fork.
"""

import builtins
import functools
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from helpers.compiler.memoization import ResultCache, memoise_function
from melon.checking.calling import MAX_RECURSION_DEPTH, Namespace, call
from melon.checking.serialization import JsonValue
from melon.checking.spec import Outcome, Spec

# A student who rounds scores to three places may see scores this close in either order.
TIE_TOLERANCE = 0.002


def enumerate_outcomes(
    namespace: Namespace,
    spec: Spec,
    args: list[JsonValue],
    settled: Collection[str],
    caches: Mapping[str, ResultCache],
    max_depth: int = MAX_RECURSION_DEPTH,
) -> Iterator[tuple[Outcome, int]]:
    """Each outcome, with the number of forks known to be still unexplored. The functions in `caches` are memoised."""
    pending: list[list[int]] = [[]]
    # At each tie, the index of the option that is to be taken, and that was taken.
    script: list[int] = []
    taken: list[int] = []

    def choose(builtin: Callable[..., Any], *values: Any, key: Any = None, **default: Any) -> Any:
        if key is None or sys._getframe(1).f_code.co_name in settled:
            return builtin(*values, key=key, **default)
        options = list(values[0] if len(values) == 1 else values)
        if not options:
            return builtin(options, **default)
        scores = [key(option) for option in options]
        best = builtin(scores)
        tied = [i for i, score in enumerate(scores) if score == best or abs(score - best) <= TIE_TOLERANCE] or [0]
        if len(tied) == 1:
            return options[tied[0]]
        if len(taken) < len(script):
            taken.append(script[len(taken)])
        else:
            pending.extend([*taken, other] for other in reversed(tied[1:]))
            taken.append(tied[0])
        return options[taken[-1]]

    namespace.update(max=functools.partial(choose, builtins.max), min=functools.partial(choose, builtins.min))
    for name in caches.keys() & namespace.keys():
        namespace[name] = memoise_function(namespace[name], caches[name], taken.__len__)
    while pending:
        script[:], taken[:] = pending.pop(), []
        yield call(namespace, spec, args, max_depth), len(pending)
