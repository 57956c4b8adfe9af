"""In a graph, tensors, lists and dicts are values."""

import mindspore as ms
import numpy as np
from mindspore import mint, ops

from tests.graph._tools import cell, in_graph, parameter, settled, tensor, thrice
from tests.oracle import BOTH_MODES, scenario

TABLE_OF_ONES, LENGTHS, START = tensor(1, 1), [1], 2


def zero_first(x):
    x[0] = 0
    return x


def successor(a):
    return a + 1


def grow(items, x):
    items.append(x)
    items[0] = x * 3
    return len(items)


@in_graph
def an_item_is_set_under_one_name():
    def construct(self, x):
        y, z, w = x, x, x
        y[0] = x[1]
        y[1] += x[0]
        z[0], z[1] = z[1], z[0]
        w[0][1] = 7
        return x, y, z, w, zero_first(x) + x

    x = tensor([1, 2], [3, 4])
    return cell(construct)(x), x


@in_graph
def a_member_or_a_global_starts_afresh():
    def construct(self, x):
        mask, items, table = self.mask, self.items, self.table
        mask[0] += x[0]
        items.append(x)
        items[0] = items[0] + 1
        table["a"] = table["a"] + 1
        TABLE_OF_ONES[0] = TABLE_OF_ONES[0] + 1
        LENGTHS.append(2)
        return mask, self.mask * 1, x * len(items) * items[0] * table["a"], TABLE_OF_ONES * len(LENGTHS)

    net = cell(construct, mask=tensor(0, 0), items=[1], table={"a": 1})
    return thrice(net, tensor(1)), net.mask, net.items, TABLE_OF_ONES, LENGTHS


@in_graph
def a_method_of_a_member_list_changes_nothing():
    def construct(self, x):
        self.items.append(x)
        self.table.update({"b": x})
        return x * len(self.items) * len(self.table)

    net = cell(construct, items=[1], table={"a": 1})
    return thrice(net, tensor(1)), net.items, net.table


@in_graph
def a_member_list_is_extended():
    def construct(self, x):
        self.items.extend([2])
        return x * len(self.items)

    net = cell(construct, items=[1])
    return thrice(net, tensor(1)), net.items


@in_graph(releases=("2.10",))
def an_item_of_a_member_is_set_for_one_function():
    def read(net):
        return net.mask * 1

    def construct(self, x):
        self.mask[0] = self.mask[0] + x[0]
        self.table["a"] = self.table["a"] + 1
        return self.mask, read(self), x * self.table["a"]

    net = cell(construct, mask=tensor(0, 0), table={"a": 1})
    return thrice(net, tensor(1)), net.mask, net.table


@in_graph(releases=("2.10",))
def an_assigned_attribute_lasts():
    def construct(self, x):
        self.count = self.count + 1
        self.total += x
        return self.total * self.count

    net = cell(construct, count=1, total=tensor(0))
    return thrice(net, tensor(1)), net.count, net.total


@in_graph
def a_parameter_is_changed_under_any_name():
    def construct(self, x):
        alias, row = self.p, self.p[0]
        alias[1] = alias[1] + x
        row[0] = 9
        self.p[0][1] = 8
        return row, self.p * 1

    net = cell(construct, p=parameter([1, 2], [3, 4]))
    return thrice(net, tensor(1, 1)), net.p


@in_graph
def each_method_of_a_list_makes_a_new_one():
    def construct(self, x):
        first, second, third, fourth = [x, x + 1], [x, x + 2], [x, x + 3], [x, x + 4]
        a, b, c, d, e, f, g = first, first, second, third, fourth, first, first
        a.append(x)
        b.extend([x, x])
        c.insert(0, x * 5)
        last = d.pop()
        e.reverse()
        f.clear()
        g += [x]
        joined = [ops.concat(items) for items in (first, second, third, fourth, a, b, c, d, e, g)]
        return joined, last, len(f), grow(first, x), len(first.append(x))

    return settled(cell(construct)(tensor(1)))


@in_graph
def containers_inside_containers():
    def construct(self, x):
        rows = [[x, x]] * 2
        row = rows[0]
        rows[0][1] = x * 5
        rows[1].append(x)
        for items in rows:
            items.append(x)
        tensors = [x, x]
        tensors[0][1] = 9
        table = {"a": [x]}
        other = table
        other["a"].append(x)
        other["b"] = [x]
        return rows, row, tensors, len(table), len(table["a"]), len(other["a"])

    return settled(cell(construct)(tensor(1, 2)))


@in_graph
def an_argument_list_is_left_alone():
    def construct(self, items):
        items.append(items[0])
        items[0] = items[0] * 2
        return items[0] * len(items)

    items = [tensor(1)]
    return cell(construct)(items), items


@in_graph
def a_closure_takes_values():
    def construct(self, x):
        items, k = [x], 2

        def inner(y):
            items.append(y)
            x[0] = 7
            return x * k * len(items)

        k = 5
        return inner(x), inner(x), x * k * len(items)

    return cell(construct)(tensor(1, 2))


@in_graph
def a_variable_starts_as_the_global_of_its_name():
    def augments(self, x):
        for i in (1, 2):
            START += i  # noqa: F823
        return x * START

    def declares(self, x):
        global START
        START = 7
        return x * START

    return thrice(cell(augments), tensor(1)), thrice(cell(declares), tensor(1)), START


@in_graph
def a_mask_chooses():
    def construct(self, x, mask, values):
        x[mask] = values
        return x

    x, net = tensor([1, 2], [3, 0]), cell(construct)
    full, rows = ms.Tensor([[False, True], [True, False]]), ms.Tensor([False, True])
    pairs = [(full, tensor([5, 6], [7, 8])), (full, tensor(5, 6)), (full, tensor(9)), (rows, tensor([5, 6], [7, 8]))]
    return [net(x, mask, values) for mask, values in pairs], ms.grad(net, (0, 2))(x, *pairs[0])


@in_graph
def a_returned_parameter_is_a_snapshot():
    def construct(self, x):
        self.total = self.total + x
        return self.total, [self.total]

    net = cell(construct, total=parameter(0))
    return [net(tensor(1)) for _ in range(3)]


@scenario(modes=BOTH_MODES)
def a_gradient_uses_the_value_that_was_read():
    def construct(self, x):
        before = (x * self.queue * self.queue).sum()
        self.queue = ops.stop_gradient(x) * 10
        return before + (x * x * self.queue).sum()

    frozen, trained = (cell(construct, queue=parameter(1, trainable=flag)) for flag in (False, True))

    @ms.jit
    def compiled(x):
        return frozen(x)

    @ms.jit
    def of_both(x):
        return ms.grad(trained, 0, [trained.queue])(x)

    return [settled((ms.grad(compiled)(tensor(k)), of_both(tensor(k)))) for k in (2, 3)], frozen.queue, trained.queue


@in_graph
def iterators_are_sequences():
    def construct(self, x):
        pairs, table = zip((1, 2), (3, 4)), {"a": 1, "b": 2}
        for a, _ in pairs:
            x = x + a
        for _, b in pairs:
            x = x + b
        of_functions = map(successor, [1, 2]), map(successor, (1, 2)), filter(lambda a: a > 1, [1, 2])
        return x, pairs, enumerate((1, 2)), of_functions, (a for a in (1, 2)), range(2) + (5,), table.values()[1]

    return cell(construct)(tensor(1))


@in_graph
def a_dict_has_a_method_of_its_own():
    def construct(self, x):
        return {"a": x}.has_key("a"), {"a": x}.has_key("b")

    return cell(construct)(tensor(1))


@in_graph
def python_floats_are_single():
    def construct(self, x):
        whole = (
            int(100 * 0.29),
            int(100 * 0.53),
            int(100 * self.rate),
            int(0.3 / 0.1),
            int(0.7 // 0.1),
            int(pow(2.0, 0.5) * 1e8),
        )
        return whole, 0.1 * 3 == 0.3, self.rate * 1 == self.rate, int((0.1 + 0.2 - 0.3) * 1e9), 7.5 % 0.1 == 0

    return cell(construct, rate=0.59)(tensor(1))


multiply = ops.MultitypeFuncGraph("multiply")


@multiply.register("Tensor", "Tensor")
def _without_the_first(factor, x):
    x[0] = 0
    return x * factor


@in_graph
def functions_that_others_call():
    def construct(self, x):
        mapped = self.map(ops.partial(multiply, x), (x, x))
        return mapped, ms.grad(zero_first)(x), ms.vmap(zero_first)(ops.stack([x, x])), x

    return cell(construct, map=ops.HyperMap())(tensor(1, 2))


@ms.jit_class
class Compiled:
    def __init__(self):
        self.items = [1]

    def scaled(self, x):
        items = self.items
        items.append(1)
        return x * len(items)


class Plain:
    def __init__(self):
        self.items = [1]

    def scaled(self, x):
        self.items.append(1)
        return x * len(self.items)


@in_graph
def methods_of_other_objects():
    def construct(self, x):
        return self.helper.scaled(x)

    return [thrice(cell(construct, helper=kind()), tensor(1))[:2] for kind in (Compiled, Plain)]


@in_graph(releases=("2.10",))
def an_array_is_a_value():
    def construct(self, x):
        array = self.array
        array[0] = array[0] + 1
        return x * ms.Tensor(array, ms.float32)

    return thrice(cell(construct, array=np.zeros(2)), tensor(1))


@in_graph(releases=("2.10",))
def only_the_views_of_mint_see_a_write():
    def construct(self, x):
        y = x * 2
        views = mint.transpose(y, 0, 1), mint.select(y, 0, 1), mint.narrow(y, 0, 1, 1), mint.chunk(y, 2)[1]
        values = y.T, y[1], y.narrow(0, 1, 1), y.chunk(2)[1]
        y.copy_(x * 5)
        return [part * 1 for part in views + values]

    return cell(construct)(tensor([1, 2, 3], [4, 5, 6]))


@in_graph(releases=("2.10",))
def further_views_of_mint():
    def construct(self, x):
        y, z = x * 2, x * 3
        views = mint.permute(y, (1, 0)), mint.unsqueeze(y, 0), mint.unbind(y)[1], mint.broadcast_to(y, (2, 2, 3))
        y.copy_(x * 5)
        mint.unsqueeze(z, 0).copy_(x[None] * 7)
        return [part * 1 for part in views], z * 1

    return cell(construct)(tensor([1, 2, 3], [4, 5, 6]))
