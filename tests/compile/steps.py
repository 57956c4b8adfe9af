from ms_compat import nn


class Step(nn.TrainOneStepCell):
    """`--compile` takes a training step in eager mode too, where every change in Python counts."""

    def __init__(self, function):
        net = nn.Dense(1, 1)
        super().__init__(net, nn.SGD(net.trainable_params()))
        self.function = function

    def construct(self, *inputs, **options):
        return self.function(*inputs, **options)


class Config:
    def __init__(self, **settings):
        vars(self).update(settings)
