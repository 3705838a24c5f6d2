"""Judges moves by imagining the hidden cards and playing the round out, many times at once in NumPy."""
