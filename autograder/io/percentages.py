"""Rounds shares for display without changing their sum."""

from collections.abc import Iterable


def round_percentages(shares: Iterable[float]) -> list[str]:
    """By largest remainder. Where one decimal is exact for every share, as in 12.5, it is kept."""
    percentages = [round(share * 100, 6) for share in shares]
    scale = 10 if all(value == round(value, 1) for value in percentages) else 1
    exact = [round(value * scale, 6) for value in percentages]
    shortfall = round(sum(exact)) - sum(map(int, exact))
    rounded_up = sorted(range(len(exact)), key=lambda index: -round(exact[index] % 1, 6))[:shortfall]
    return [f"{(int(value) + (index in rounded_up)) / scale:g}" for index, value in enumerate(exact)]
