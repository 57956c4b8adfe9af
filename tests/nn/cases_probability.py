import mindspore as ms
import mindspore.nn.probability.bijector as msb
import mindspore.nn.probability.distribution as msd
import numpy as np
from mindspore import Parameter, nn, ops

from tests.oracle import Operator
from tests.oracle.cases import BOTH_MODES, raised, scenario
from tests.oracle.samples import given

HELPERS = {"msb": msb, "msd": msd}
OF_A_VALUE = ["prob", "log_prob", "cdf", "log_cdf", "survival_function", "log_survival"]
MOMENTS = ["mean", "mode", "sd", "var", "entropy"]
DIVERGENCES = ["kl_loss", "cross_entropy"]
DIRECTIONS = ["forward", "inverse", "forward_log_jacobian", "inverse_log_jacobian"]

CENTRES = ("a=floats(2, 1) / 2, b=positive(3) + 1", "c=floats(3, seed=1), d=positive(1) + 1")
SHAPES = ("a=given([[0.6], [2.5]]), b=positive(3) + 0.5", "c=positive(3, seed=1), d=positive(3, seed=2)")
RATES = ("a=positive(2, 3)", "c=positive(3, seed=1)")
CHANCES = ("a=positive(2, 3) / 2.2", "c=positive(3, seed=1) / 2.2")
CLASSES = ("a=given([[0.2, 0.5, 0.3], [0.6, 0.3, 0.1]])", "c=given([0.1, 0.2, 0.7])")


def family(name, parameters, value, quantities, per_call=True, edges=None):
    """Each quantity, with the parameters given to the constructor and to the call.

    `edges` are values at or beyond the ends of the support, where only the results are compared.
    """
    own, other = parameters
    mine, theirs = ("a, b", "c, d") if "b=" in own else ("a", "c")
    spellings, samples = [], set()
    for quantity in quantities:
        operands, sample = [], own
        if quantity in OF_A_VALUE:
            operands, sample = ["x"], f"x={value}, {own}"
        if quantity in DIVERGENCES:
            operands, sample = [repr(name), theirs], f"{own}, {other}"
        samples.add(sample)
        spellings.append(f"msd.{name}({mine}).{quantity}({', '.join(operands)})")
        if per_call:
            spellings.append(f"msd.{name}()({quantity!r}, {', '.join([*operands, mine])})")
    if edges:
        constants = ", ".join(text.split("=")[1] for text in own.replace(", b=", "|b=").split("|"))
        spellings += [f"msd.{name}({constants}).{q}(given(edges))" for q in ("log_prob", "cdf") if q in quantities]
        samples.add(f"edges={[[[edge]] for edge in edges]}")
    return Operator(name, spellings, sorted(samples), helpers=HELPERS)


ALL = OF_A_VALUE + MOMENTS + DIVERGENCES
DENSITIES = OF_A_VALUE[:2]

TABLE = [
    family("Normal", CENTRES, "floats(3)", ALL),
    family("LogNormal", CENTRES, "positive(3)", ALL, edges=[-1, 2]),
    family("Gumbel", CENTRES, "floats(3)", ALL, per_call=False),
    family("Logistic", CENTRES, "floats(3) * 4", OF_A_VALUE + MOMENTS),
    family("Cauchy", CENTRES, "floats(3)", [*OF_A_VALUE, "mode", "entropy", *DIVERGENCES]),
    family("HalfNormal", CENTRES, "positive(3)", DENSITIES, edges=[-1, 0]),
    family("Laplace", CENTRES, "floats(3)", DENSITIES),
    family(
        "Uniform",
        ("a=given([[-1], [0]]), b=given([2, 3, 4])", "c=given([-2, -0.5, -1]), d=given([5])"),
        "given([0.5, 1, 3])",
        [quantity for quantity in ALL if quantity != "mode"],
        edges=[-3, 0, 2, 9],
    ),
    family("Exponential", RATES, "positive(3)", ALL, edges=[-1, 0]),
    family("Gamma", SHAPES, "positive(3)", ALL),
    family(
        "Beta",
        SHAPES,
        "positive(3) / 2.2",
        DENSITIES + MOMENTS + DIVERGENCES,
    ),
    family("Bernoulli", CHANCES, "given([0, 0.5, 0])", ALL, edges=[-0.5, 1, 2]),
    family("Geometric", CHANCES, "given([0, 1, 2.5])", ALL, edges=[-0.5, -2]),
    family("Poisson", RATES, "given([0, 1, 2.5])", OF_A_VALUE + MOMENTS[:-1], edges=[-1, 0]),
    family("Categorical", CLASSES, "given([[0], [1.5]])", ALL, edges=[-1, -0.5, 2, 2.5, 3]),
    Operator(
        "StudentT",
        ["msd.StudentT(df, a, b).log_prob(x)", "msd.StudentT().prob(x, sd=b, mean=a, df=df)"],
        [f"x=floats(3), df=given([0.7, 2.5, 30.5]), {CENTRES[0]}"],
        helpers=HELPERS,
    ),
    Operator(
        "certain_outcomes",
        ["msd.Bernoulli().log_prob(given([[0], [1]]), given(p))"],
        ["p=[0, 1]"],
        helpers=HELPERS,
    ),
    Operator(
        "one_categorical",
        [
            "msd.Categorical(p).log_prob(given(1, 'int32'))",
            "msd.Categorical(p).cdf(given(0, 'int64'))",
            *(f"msd.Categorical(p).{quantity}()" for quantity in MOMENTS),
            "msd.Categorical().kl_loss('Categorical', given([1, 3]), probs=given(p) * 2)",
        ],
        ["p=[0.2, 0.8]", "p=[[0.2, 0.8]]"],
        helpers=HELPERS,
    ),
    Operator(
        "bijectors",
        [
            f"msb.{bijector}.{direction}(x)"
            for bijector in (
                "Exp()",
                "PowerTransform([0.0, 0.5, 2.0])",
                "ScalarAffine([[2.0], [-0.5]], 1.0)",
                "Softplus([0.5, 2.0, 40.0])",
                "GumbelCDF([[0.5], [-1.0]], 2.0)",
                "Invert(msb.Softplus(2.0))",
            )
            for direction in DIRECTIONS
            if (bijector[:3], direction) not in [("Exp", "forward_log_jacobian"), ("Pow", "forward_log_jacobian")]
        ],
        ["x=given([0.3, 0.5, 0.6])", "x=given(0.2, 'float16')"],
        ["x=ints(3)", "x=0.5"],
        helpers=HELPERS,
    ),
    Operator(
        "slope_of_a_power",
        ["msb.PowerTransform(power)('forward_log_jacobian', positive(3))"],
        ["power=[0.0, 0.5, 2.0]", "power=0.0"],
        ["power=-1.0", "power=1", "power=None"],
        helpers=HELPERS,
    ),
    Operator(
        "transformed",
        [
            *(f"msb.Softplus(2.0)(msd.Normal()).{quantity}(x, a, b)" for quantity in OF_A_VALUE),
            "msd.TransformedDistribution(msb.ScalarAffine(2.0, 1.0), msd.Normal(a, b)).mean()",
        ],
        [f"x=positive(3), {CENTRES[0]}", CENTRES[0]],
        helpers=HELPERS,
    ),
]


@scenario
def attributes():
    built = [
        msd.Normal(0, 1),
        msd.Normal([0.0, 1.0], [[1.0], [2.0]], seed=3, name="prior"),
        msd.Normal(sd=np.ones(2, np.float16)),
        msd.Normal(np.zeros(2), 1.0, dtype=ms.float16),
        msd.Categorical([0.5, 0.5]),
        msd.Categorical([[0.5, 0.5]], dtype=ms.float32),
        msd.Bernoulli(0.5),
        msd.Uniform(0.0, 2.0),
        msd.Cauchy(0.0, 2.0),
        msd.LogNormal([0.0, 1.0], 2.0),
        msd.Gumbel([0.0, 1.0], 2.0),
    ]
    names = ("name", "dtype", "seed", "parameter_type", "batch_shape", "broadcast_shape", "is_scalar_batch")
    return [
        [
            *(getattr(d, name) for name in names),
            d.get_dist_type(),
            d.get_dist_args(),
            sorted(d.parameters),
            d.extend_repr(),
        ]
        for d in built
    ]


@scenario
def attributes_of_bijectors():
    built = [msb.Exp(), msb.ScalarAffine(2.0), msb.Softplus([1.0, 2.0]), msb.Invert(msb.GumbelCDF())]
    names = ("name", "dtype", "batch_shape", "is_scalar_batch", "is_constant_jacobian", "is_injective")
    return [[*(getattr(b, name) for name in names), sorted(b.parameters), b.extend_repr()] for b in built]


@scenario
def shapes_and_types_of_samples():
    built = [
        msd.Normal([0.0, 1.0], 1.0),
        msd.Uniform(0.0, 1.0, dtype=ms.float16),
        msd.Bernoulli([[0.5]]),
        msd.Geometric(0.5, dtype=ms.float32),
        msd.Categorical([0.5, 0.5]),
        msd.Categorical([[0.5, 0.5]] * 3),
        msd.LogNormal([0.0], 1.0),
        msd.Gumbel(0.0, [1.0, 2.0]),
        msb.Exp()(msd.Logistic(0.0, 1.0)),
    ]
    return [[(x.shape, x.dtype) for x in (d.sample(), d.sample((2, 1)))] for d in built]


@scenario
def faults():
    one, normal = given(1.0), msd.Normal(0.0, 1.0)
    return [
        raised(msd.Normal, 0.0, 0.0),
        raised(msd.Normal, [0.0, 1.0], [1.0, 2.0, 3.0]),
        raised(msd.Normal, True, 1.0),
        raised(msd.Normal, (0.0,), 1.0),
        raised(msd.Normal, one, given(1, "float16")),
        raised(msd.Normal, dtype=ms.int32),
        raised(msd.Normal, seed=-1),
        raised(msd.Normal, seed="1"),
        raised(msd.Normal, name=1),
        raised(msd.Uniform, 1.0, 1.0),
        raised(msd.Bernoulli, 1.0),
        raised(msd.Bernoulli, dtype=ms.bool_),
        raised(msd.Geometric, [0.0]),
        raised(msd.Categorical, 0.5),
        raised(msd.Categorical, [0.4, 0.4]),
        raised(msd.Gamma, 1.0, [1.0]),
        raised(msd.Beta, [1.0], 1.0),
        raised(msd.Poisson, 1),
        raised(msd.Gumbel, 0.0, -1.0),
        raised(msd.Gumbel, 0, 1),
        raised(msd.Normal().mean),
        raised(msd.Normal().mean, one, 1.0),
        raised(normal.prob, 1.0),
        raised(normal.sample, [2]),
        raised(normal.kl_loss, "Uniform", one, one),
        raised(normal, "median"),
        raised(msd.Cauchy(0.0, 1.0).var),
        raised(msd.Uniform(0.0, 1.0).mode),
        raised(msd.Beta([1.0], [1.0]).cdf, one),
        raised(msd.Logistic(0.0, 1.0).cross_entropy, "Logistic", one, one),
        raised(msb.Exp()(normal).mean),
        raised(msd.TransformedDistribution, normal, normal),
        raised(msd.TransformedDistribution, msb.Exp(), msd.Bernoulli()),
        raised(msb.ScalarAffine, 1.0, np.zeros(1)),
        raised(msb.Invert, normal),
        raised(msb.Softplus, name=None),
    ]


class Pareto(msd.Distribution):
    def __init__(self, index=None, seed=None, dtype=ms.float32, name="Pareto"):
        param = dict(locals())
        param["param_dict"] = {"index": index}
        super().__init__(seed, dtype, name, param)
        self._index = self._add_parameter(index, "index")

    def _log_survival(self, value, index=None):
        return -self._check_param_type(index) * ops.log(self._check_value(value, "value"))

    def _prob(self, value, index=None):
        index = self._check_param_type(index)
        return index / value ** (index + 1)


class Cube(msb.Bijector):
    def __init__(self, gain=1.0):
        super().__init__(name="Cube", param={"param_dict": {"gain": gain}})
        self.gain = self._add_parameter(gain, "gain")

    def _inverse(self, y):
        return (self._check_value_dtype(y) / self.cast_param_by_value(y, self.gain)) ** (1 / 3)

    def _inverse_log_jacobian(self, y):
        return ops.log(self._inverse(y) / (3 * y))


@scenario
def subclasses_get_the_other_quantities():
    x = given([1.5, 3.0])
    return [
        [getattr(d, quantity)(x) for quantity in OF_A_VALUE] + [d("cdf", x, given(0.5)), raised(d.sd), d.batch_shape]
        for d in (Pareto([1.0, 2.0]), Cube(0.5)(Pareto(2.0)))
    ]


class Fit(nn.Cell):
    def __init__(self):
        super().__init__()
        self.model = msd.Normal(Parameter(given([0.5]), "centre"), Parameter(given([2.0]), "width"))

    def construct(self, x):
        return self.model.kl_loss("Normal", x, x) - self.model("log_prob", x)


@scenario(modes=BOTH_MODES)
def parameters_train():
    net = Fit()
    weights = net.trainable_params()
    return [p.name for p in weights], ms.value_and_grad(net, None, weights)(given([1.0, 3.0]))
