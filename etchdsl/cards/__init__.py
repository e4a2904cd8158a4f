"""Card files: reading, validating and writing them."""
