"""What went wrong in a run, with the evidence and a remedy."""
