"""File formats, over NumPy arrays. A reader raises ValueError for a file that it cannot read whole."""
