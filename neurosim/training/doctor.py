"""Name what went wrong in a run."""


def verdict(history):
    return None
