from tests.oracle import Operator

STEPS = ["step=count(12, dtype='int32')", "step=given(5, 'int32')", "step=given([7], 'int64')", "step=5"]

TABLE = [
    *(
        Operator(
            name,
            [f"nn.{name}(rate, decay, steps, stair)(step)"],
            [f"rate=0.8, decay=0.3, steps=4, stair={stair}, {step}" for stair in (False, True) for step in STEPS],
            bad=[
                "rate=1, decay=0.3, steps=4, stair=False, step=1",
                "rate=0.0, decay=0.3, steps=4, stair=False, step=1",
                "rate=0.8, decay=inf, steps=4, stair=False, step=1",
                "rate=0.8, decay=0.3, steps=0, stair=False, step=1",
                "rate=0.8, decay=0.3, steps=4.0, stair=False, step=1",
                "rate=0.8, decay=0.3, steps=4, stair=1, step=1",
            ],
        )
        for name in ("ExponentialDecayLR", "NaturalExpDecayLR", "InverseDecayLR")
    ),
    Operator(
        "CosineDecayLR",
        ["nn.CosineDecayLR(low, high, 8)(step)"],
        [f"low=0.1, high=0.9, {step}" for step in STEPS],
        bad=["low=0, high=0.9, step=1", "low=0.9, high=0.9, step=1", "low=-0.1, high=0.9, step=1"],
    ),
    Operator(
        "PolynomialDecayLR",
        ["nn.PolynomialDecayLR(0.9, end, 4, power, update)(step)"],
        [f"end=0.1, power=0.5, update={update}, {step}" for update in (False, True) for step in STEPS],
        bad=["end=0, power=0.5, update=False, step=1", "end=0.1, power=0.0, update=False, step=1"],
    ),
    Operator(
        "WarmUpLR",
        ["nn.WarmUpLR(rate, steps)(step)"],
        [f"rate=0.9, steps=8, {step}" for step in STEPS],
        bad=["rate=1, steps=8, step=1", "rate=0.9, steps=0, step=1"],
    ),
    Operator(
        "piecewise_constant_lr",
        ["nn.piecewise_constant_lr(ends, rates)"],
        ["ends=[2, 2, 5], rates=(0.3, 0.2, 0.1)", "ends=[], rates=[]"],
        bad=[
            "ends=[3, 2], rates=[0.3, 0.2]",
            "ends=[3], rates=[0.3, 0.2]",
            "ends=[3], rates=[1]",
            "ends=3, rates=[1.0]",
        ],
    ),
    *(
        Operator(
            name,
            [f"nn.dynamic_lr.{name}(rate, 0.3, total, 2, 3, stair)"],
            ["rate=0.8, total=15, stair=False", "rate=0.8, total=15, stair=True"],
            bad=["rate=1, total=15, stair=False", "rate=0.8, total=0, stair=False", "rate=0.8, total=15, stair=0"],
        )
        for name in ("exponential_decay_lr", "natural_exp_decay_lr", "inverse_decay_lr")
    ),
    Operator(
        "cosine_decay_lr",
        ["nn.cosine_decay_lr(low, 0.9, 13, 2, 4)"],
        ["low=0.1", "low=0.0"],
        bad=["low=0", "low=0.9"],
    ),
    Operator(
        "polynomial_decay_lr",
        ["nn.polynomial_decay_lr(0.9, 0.1, 17, 2, 3, power, update)"],
        ["power=0.5, update=False", "power=2.0, update=True"],
        bad=["power=1, update=False", "power=-1.0, update=False"],
    ),
    Operator("warmup_lr", ["nn.warmup_lr(0.9, 11, 2, epochs)"], ["epochs=3"], bad=["epochs=0", "epochs=1.5"]),
]
