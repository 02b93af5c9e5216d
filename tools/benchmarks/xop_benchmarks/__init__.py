"""Races xop's output against JAX's on the same XLA."""
