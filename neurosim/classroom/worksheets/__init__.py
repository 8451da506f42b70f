"""A step of learning as an exercise: its numbers, its pages and its marking."""
