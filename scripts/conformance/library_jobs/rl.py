"""MindSpore RL: episodes of A2C and DQN on CartPole."""

import mindspore as ms
import numpy as np
from _job import filled, report, tensor
from mindspore_rl.algorithm.a2c.a2c_session import A2CSession
from mindspore_rl.algorithm.a2c.a2c_trainer import A2CTrainer
from mindspore_rl.algorithm.dqn.dqn_session import DQNSession
from mindspore_rl.algorithm.dqn.dqn_trainer import DQNTrainer

ms.set_context(mode=ms.GRAPH_MODE)

# The two sides draw other numbers. With a policy this sharp, the actions do not depend on them.
session = A2CSession()
session.msrl.collect_environment._envs._env.reset(seed=0)  # the library does not seed this version of Gym
net = filled(session.msrl.actors.a2c_net)
net.actor.weight.set_data(net.actor.weight * 1e6)
trainer = A2CTrainer(session.msrl)
losses, lengths = zip(*[[x.asnumpy() for x in trainer.train_one_episode()] for _ in range(3)])
report("A2C losses", losses)
report("A2C episodes", lengths)
report("A2C critic", net.critic.weight)

session = DQNSession()
learner = session.msrl.learner
filled(learner.policy_network), filled(learner.target_network)
batch = tensor(8, 4), ms.Tensor(np.arange(8)[:, None] % 2, ms.int32), tensor(8, 1), tensor(8, 4, seed=1)
report("DQN losses", [session.msrl.agent_learn(batch).asnumpy() for _ in range(3)])
report("DQN weights", learner.policy_network.trainable_params())
_, reward, steps = DQNTrainer(session.msrl, session.params).train_one_episode()
report("DQN reward of an episode", reward, formula=steps)
