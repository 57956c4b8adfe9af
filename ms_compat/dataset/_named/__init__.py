"""Well-known data sets, each read from a folder in the layout that its authors publish."""
