"""Each formula once, beside its derivative and its written form."""
