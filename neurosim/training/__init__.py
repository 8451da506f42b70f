"""The one training loop, its two engines, and what a run leaves behind."""
