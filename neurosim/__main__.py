"""`python -m neurosim` is the same as `neurosim`."""

from neurosim.cli import main

if __name__ == "__main__":
    main(prog_name="neurosim")
