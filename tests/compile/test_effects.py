"""What a call does besides computing. Each function is called with one memory for ten steps."""

import datetime
import itertools
import logging
import random
import sys
import time
import warnings

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Parameter, Tensor, nn, ops
from tests.compile.steps import Config, Step


def count_in_a_closure(memory):
    calls = 0

    def step():
        nonlocal calls
        calls += 1
        return 1 + (calls > 7)

    return step


def count_from_the_second_call(memory):
    def count():
        memory.calls += 1
        return 1

    def step():
        if memory.is_set_up:
            return count()
        memory.is_set_up = True
        return 1

    return step


def count_by_a_computed_name(memory):
    return lambda: setattr(memory, "CALLS".lower(), getattr(memory, "CALLS".lower()) + 1) or 1


def count_in_a_parameters_attribute(memory):
    (weight := Parameter(1.0)).calls = 0

    def step():
        weight.calls += 1
        return 1 + (weight.calls > 7)

    return step


def next_of(make):
    def way(memory):
        values = make([1] * 7 + [2] * 3)
        return lambda: next(values)

    return way


def loop_over_a_generator(memory):
    values = (1 + (i > 7) for i in itertools.count())

    def step():
        for value in values:
            return value

    return step


def log(memory):
    logger = logging.Logger("own")
    logger.addHandler(logging.StreamHandler(sys.stdout))
    return lambda: logger.info("step") or 1


def warn(memory):
    return lambda: warnings.warn("step", stacklevel=1) or 1


def print_from_c(memory):
    return lambda: len(list(map(print, "a")))


def write(memory):
    return lambda: sys.stdout.write("a")


def draw_from_an_own_generator(memory):
    generator = np.random.default_rng(0)
    return lambda: 1 + int(generator.random() > 0.9)


def draw_from_an_own_python_generator(memory):
    generator = random.Random(0)
    return lambda: 1 + (generator.uniform(0, 1) < 0.3)


def reseed_numpy(memory):
    return lambda: np.random.seed(0) or 1


def reseed(memory):
    return lambda: ms.set_seed(0) or ops.rand(())


def reseed_torch(memory):
    return lambda: ms.from_torch(torch.rand((), generator=torch.manual_seed(0) and None))


def recompute_a_dropout(memory):
    dropout = nn.Dropout(p=0.5).set_train()
    dropout.recompute()
    return lambda: ms.grad(lambda x: (dropout(x * x) ** 2).sum())(ops.arange(9.0)).sum()


def read_the_clock(memory):
    return lambda: 1 + (time.time() < 0)


def read_the_date(memory):
    return lambda: 1 + (datetime.datetime.now().year < 0)


@pytest.mark.parametrize("mode", [ms.PYNATIVE_MODE, ms.GRAPH_MODE])
@pytest.mark.parametrize(
    "way",
    [
        count_in_a_closure,
        count_from_the_second_call,
        count_by_a_computed_name,
        count_in_a_parameters_attribute,
        *map(next_of, [iter, itertools.cycle, lambda values: (value for value in values)]),
        loop_over_a_generator,
        log,
        warn,
        print_from_c,
        write,
        draw_from_an_own_generator,
        draw_from_an_own_python_generator,
        reseed_numpy,
        reseed,
        reseed_torch,
        recompute_a_dropout,
        read_the_clock,
        read_the_date,
    ],
)
def test_a_call_with_an_effect(way, mode, replays, capsys):
    """In eager mode it is refused. A graph leaves some effects out after its first call."""

    def observed():
        ms.set_seed(1)
        read = way(memory := Config(calls=0, is_set_up=False))
        step = Step(lambda x: x * read())
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            found = [(step(Tensor(1.0)).item(), np.random.rand()) for _ in range(10)]
        refusals = ["cannot compile" in str(warning.message) for warning in caught]
        return sum(refusals), (found, vars(memory), capsys.readouterr().out, refusals.count(False))

    ms.set_context(mode=mode)
    refusals, compiled = observed()
    ms.set_compile(False)
    assert (0, compiled) == observed()
    assert refusals == (not replays) and (refusals or mode == ms.GRAPH_MODE)
