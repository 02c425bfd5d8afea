"""第 5 课提供的代码：模拟数据、分箱和计时。"""

import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

SIZES = (25, 50, 100, 200, 400, 800, 1600, 3200)


def melon_field(size: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """一批模拟的瓜。含糖率高于 0.2，而且密度在 0.37 和 0.67 之间的，是好瓜。"""
    # RandomState gives the same melons in every version of NumPy.
    rng = np.random.RandomState(seed)
    X = pd.DataFrame({"密度": rng.uniform(0.2, 0.8, size), "含糖率": rng.uniform(0, 0.5, size)})
    good = (X["含糖率"] > 0.2) & X["密度"].between(0.37, 0.67)
    return X, pd.Series(np.where(good, "是", "否"), dtype=object, name="好瓜")


def to_bins(X: pd.DataFrame, cuts: Mapping[str, Iterable[float]]) -> pd.DataFrame:
    """按每一列的切点，把取值换成箱号 0, 1, 2, …；恰好等于切点的归左边的箱。"""
    return pd.DataFrame({name: np.searchsorted(list(cuts[name]), X[name]) for name in X}, index=X.index)


def timings(search: Callable[[pd.Series, pd.Series], Any], enough: float = 0.5) -> dict[int, float]:
    """{样本数: search 在一列密度上用的秒数}。样本数逐次加倍，一次超过 enough 秒就不再加。"""
    seconds = {}
    for size in SIZES:
        X, y = melon_field(size, seed=0)
        runs: list[float] = []
        while len(runs) < 3 and sum(runs) < 0.1:
            start = time.perf_counter()
            search(X["密度"], y)
            runs.append(time.perf_counter() - start)
        seconds[size] = min(runs)
        if seconds[size] > enough:
            break
    return seconds
