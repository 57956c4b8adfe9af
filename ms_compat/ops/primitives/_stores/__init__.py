"""Primitives that keep tensors from call to call, in a store that a number names."""
