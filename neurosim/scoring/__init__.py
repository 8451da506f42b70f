"""What kind of task some targets are, and how good a set of answers is."""
