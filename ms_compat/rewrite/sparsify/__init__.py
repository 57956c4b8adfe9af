"""Turning a dense network into one for CSR and COO tensors."""
