"""The lesson itself: pulses, dendrites, neurons, layers, and the two passes."""
