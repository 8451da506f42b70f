"""Everything about a network that is not the lesson: making, naming, checking and copying it."""
