"""MindSpore's private names that public libraries use, as thin forms of our public code.

The tree has MindSpore's shape: `train/_utils.py` here is `mindspore.train._utils`. Where we have a module for that path
already, it answers for the names in `__all__` here as well. Nothing else in the package imports from here.
"""
