"""The pictures as matplotlib draws them."""
