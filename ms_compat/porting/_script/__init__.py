"""Watching a user's training script from inside its process. `compare` does this here and on real MindSpore.

So this package imports nothing of ours, and suits Python 3.8. Both sides see the same code under `import mindspore`.
"""
