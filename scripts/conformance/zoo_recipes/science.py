"""Solvers of equations, and models of graphs."""

from __future__ import annotations

from zoo_recipes._recipe import Recipe

deepbsde = Recipe("research/hpc/deepbsde", flags="--device_target CPU --num_time_interval 5")
