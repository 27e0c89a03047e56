"""Timing contenders in turn, so that a slow spell of the machine falls on all of them."""

import time
from collections.abc import Callable
from statistics import median

import numpy as np


def race(title: str, contenders: dict[str, Callable[[int], float]], rounds: int) -> None:
    """A contender does round N and returns how much it did. The first is Inkwright."""
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    for number in range(rounds + 1):
        for name, contender in contenders.items():
            started = time.perf_counter()
            rates[name].append(contender(number) / (time.perf_counter() - started))
    medians = {name: median(found[1:]) for name, found in rates.items()}  # Round 0 warms up.
    ours = next(iter(medians.values()))
    print(title)
    for name, rate in medians.items():
        print(f"  {name}: {rate:,.1f} (Inkwright is {ours / rate:,.2f} times that)", flush=True)


def peak_gflops() -> float:
    square, seconds = np.ones((2048, 2048), np.float32), []
    for _ in range(5):
        started = time.perf_counter()
        square @ square
        seconds.append(time.perf_counter() - started)
    return 2 * 2048**3 / min(seconds) / 1e9


def show_training(name: str, seconds: float, tokens: int, score: float) -> None:
    print(f"  {name}: {score:.4g} after {seconds:.0f} s, {tokens / seconds:,.0f} tokens a second")


def show_share(weights: int, tokens_a_second: float) -> None:
    """Each weight that a token meets is multiplied and added once forward and twice backward."""
    used, peak = 6 * weights * tokens_a_second / 1e9, peak_gflops()
    print(f"  Inkwright's products: {used:.0f} of {peak:.0f} GFLOPS ({used / peak:.0%})")
