"""MindSPONGE: the energy of two molecules of water, its minimization, and their dynamics."""

import mindspore as ms
import numpy as np
from _job import normal, report
from mindsponge import DynamicUpdater, ForceField, Molecule, Sponge
from mindsponge.control import LeapFrog

ms.set_context(mode=ms.GRAPH_MODE)

water = Molecule(template="water.spce.yaml")
water.reduplicate([0.3, 0.05, 0])
start = water.coordinate.asnumpy() + normal(1, 6, 3) / 200
water.update_coordinate(ms.Tensor(start))
simulation = Sponge(water, ForceField(water, parameters="SPCE"), ms.nn.Adam(water.trainable_params(), 1e-3))
report("energy", simulation.energy())
report("forces", simulation.energy_and_force()[1])
simulation.run(3)
report("minimization", (rested := water.coordinate.asnumpy().copy()) - start)

velocity = ms.Tensor(np.float32(normal(1, 6, 3, seed=1)))
simulation.change_optimizer(DynamicUpdater(water, LeapFrog(water), velocity=velocity, time_step=1e-3))
simulation.run(5)
report("dynamics", water.coordinate.asnumpy() - rested)
