"""Programs with seeded inputs, and NumPy's answers to them."""
