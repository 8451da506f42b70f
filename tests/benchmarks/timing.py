"""What the benchmarks share."""

import gc
import time


def best_times(contestants, rounds=5, repeats=2):
    """Run each in turn, twice running so that one run is warm, and return its least seconds."""
    best = dict.fromkeys(contestants, float("inf"))
    for _ in range(rounds):
        for name, run in contestants.items():
            gc.collect()
            for _ in range(repeats):
                start = time.perf_counter()
                run()
                best[name] = min(best[name], time.perf_counter() - start)
    return best
