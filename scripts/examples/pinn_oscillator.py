"""Train a physics-informed network on a damped oscillator, with derivatives from `ms_compat.prim`.

The equation is u'' + 2 DAMPING u' + FREQUENCY^2 u = 0 on [0, 1], with u(0) = 1 and u'(0) = 0. The network sees no
value of the solution. One Block holds the whole step: u', u'', the loss and its gradients, which are third derivatives.

python scripts/examples/pinn_oscillator.py
"""

import argparse
import time

import numpy as np

import ms_compat as ms
from ms_compat import nn, ops, prim

DAMPING, FREQUENCY = 1.0, 8.0


def solution(t):
    pace = np.sqrt(FREQUENCY**2 - DAMPING**2)
    return np.exp(-DAMPING * t) * (np.cos(pace * t) + DAMPING / pace * np.sin(pace * t))


class Oscillator(nn.Cell):
    """It meets the initial conditions whatever its weights are."""

    def __init__(self, width=32):
        super().__init__()
        self.layers = nn.SequentialCell(
            nn.Dense(1, width), nn.Tanh(), nn.Dense(width, width), nn.Tanh(), nn.Dense(width, 1)
        )

    def construct(self, t):
        return 1 + ops.tanh(FREQUENCY * t) ** 2 * self.layers(FREQUENCY * (t - 0.5))


def equation_loss(u, du, ddu):
    return ((ddu + 2 * DAMPING * du) / FREQUENCY**2 + u).square().mean()


def training_step(net, times):
    """A Block from the times to the loss and the gradients of the weights."""
    block = prim.trace(net, times)
    (t,), (u,) = block.inputs, block.outputs
    du = prim.forward_grad(u, t)  # each row of u depends on its own row of t alone
    ddu = prim.forward_grad(du, t)
    loss = prim.apply(equation_loss, u, du, ddu)
    block.outputs = [loss, *prim.grad(loss, block.parameters)]
    block.simplify()
    return block


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    start = time.perf_counter()
    ms.set_seed(args.seed)
    prim.enable_prim()
    net, times = Oscillator(), ops.linspace(0.0, 1.0, 128).reshape(-1, 1)
    step = training_step(net, times)
    print(f"The training step has {len(step.ops)} primitives.")

    rates = nn.cosine_decay_lr(1e-5, 1e-2, args.steps, 1, args.steps)
    optimizer = nn.Adam(net.trainable_params(), learning_rate=rates)
    for count in range(1, args.steps + 1):
        loss, *gradients = step(times)
        optimizer(tuple(gradients))
        if count % 500 == 0:
            print(f"step {count:>5}: loss {loss.item():.2e}")

    unseen = np.linspace(0, 1, 1000, dtype=np.float32)[:, None]
    error = np.linalg.norm(net(ms.Tensor(unseen)).asnumpy() - solution(unseen)) / np.linalg.norm(solution(unseen))
    print(f"Relative error: {error:.3%}, after {time.perf_counter() - start:.1f} s.")


if __name__ == "__main__":
    main()
