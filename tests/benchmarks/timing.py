"""What the benchmarks share."""

import gc
import time


def best_times(contestants, rounds=5):
    """Run each in turn, several times over, and return the least seconds of each."""
    best = dict.fromkeys(contestants, float("inf"))
    for _ in range(rounds):
        for name, run in contestants.items():
            gc.collect()
            start = time.perf_counter()
            run()
            best[name] = min(best[name], time.perf_counter() - start)
    return best
