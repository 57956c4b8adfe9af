"""The one body of each operator, a module per topic. Every other spelling forwards here."""
