"""One step of backpropagation, read off the objects and explained."""
