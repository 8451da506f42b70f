"""Tables, pictures and pages. They are handed records, and only read."""
