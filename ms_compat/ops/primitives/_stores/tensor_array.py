"""A growing list of tensors of one shape and type. The classes are `mindspore.ops.operations._tensor_array`."""

from __future__ import annotations

from ms_compat._core import checks
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api, summarize
from ms_compat._ops import effects
from ms_compat._ops.creation import creation
from ms_compat._ops.shape import joining
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive
from ms_compat.ops.primitives._stores import _handles


class TensorList:
    """`write` grows it, filling any gap with zeros. Without `dynamic_size` it holds at most `size` tensors."""

    def __init__(self, dtype: Type, element_shape: checks.Ints, dynamic_size: bool, size: int) -> None:
        self._zeros = creation.zeros(element_shape, dtype)
        self._limit = None if checks.flag("dynamic_size", dynamic_size) else checks.integer("size", size, at_least=0)
        self.items: list[Tensor] = []

    def write(self, index: int | Tensor, value: Tensor) -> None:
        position = checks.integer("index", index, at_least=0)
        if self._limit is not None and position >= self._limit:
            raise ValueError(f"'index' must be below the size, {self._limit}, but got {position}.")
        item = Tensor(value, None if isinstance(value, Tensor) else self._zeros.dtype)
        if (item.shape, item.dtype) != (self._zeros.shape, self._zeros.dtype):
            raise TypeError(f"'value' must be {summarize(self._zeros)}, but got {summarize(item)}.")
        self.items += [self._zeros] * (position + 1 - len(self.items))
        self.items[position] = item.copy()

    def read(self, index: int | Tensor) -> Tensor:
        if not -len(self.items) <= (position := checks.integer("index", index)) < len(self.items):
            raise ValueError(f"'index' must be below the size, {len(self.items)}, but got {position}.")
        return self.items[position].copy()

    def stack(self) -> Tensor:
        """The tensors along a new first axis. A list of fixed size is padded to it with zeros."""
        items = self.items + [self._zeros] * ((self._limit or 0) - len(self.items))
        return joining.stack([*items, self._zeros])[:-1]


class TensorArray(Primitive):
    """Opens a list, and gives its handle. The other operators take that first."""

    @api
    def __init__(
        self, dtype: Type, element_shape: checks.Ints, dynamic_size: bool = True, size: int = 0, name: str = "TA"
    ) -> None:
        super().__init__(name)
        self.dtype, self.element_shape = checks.instance("dtype", dtype, Type), element_shape
        self.dynamic_size, self.size = dynamic_size, checks.integer("size", size, at_least=0)

    @api
    def __call__(self) -> Tensor:
        return Tensor(_handles.opened(TensorList(self.dtype, self.element_shape, self.dynamic_size, self.size)))


class TensorArrayWrite(Primitive):
    """Stores a copy of `value`, off the tape."""

    @api
    def __call__(self, handle: Tensor, index: int | Tensor, value: Tensor) -> Tensor:
        _handles.found(handle, TensorList).write(index, effects.stop_gradient(value))
        return handle


class _Reading(Primitive):
    """Its settings repeat those of the list, for MindSpore's compiler."""

    def __init__(self, dtype: Type, element_shape: checks.Ints) -> None:
        super().__init__()
        self.dtype, self.element_shape = dtype, element_shape


class TensorArrayRead(_Reading):
    """The tensor at `index`."""

    @api
    def __call__(self, handle: Tensor, index: int | Tensor) -> Tensor:
        return _handles.found(handle, TensorList).read(index)


class TensorArrayGather(_Reading):
    """The tensors at `indices`, along a new first axis."""

    @api
    def __call__(self, handle: Tensor, indices: Tensor) -> Tensor:
        return joining.stack([*map(_handles.found(handle, TensorList).read, checks.integers("indices", indices))])


class TensorArrayStack(_Reading):
    """All the tensors, along a new first axis."""

    def __init__(self, dtype: Type, element_shape: checks.Ints, dynamic_size: bool, size: int) -> None:
        super().__init__(dtype, element_shape)
        self.dynamic_size, self.size = dynamic_size, size

    @api
    def __call__(self, handle: Tensor) -> Tensor:
        return _handles.found(handle, TensorList).stack()


class TensorArraySize(Primitive):
    """How many tensors there are."""

    @api
    def __call__(self, handle: Tensor) -> int:
        return len(_handles.found(handle, TensorList).items)


class TensorArrayClear(Primitive):
    """Empties the list."""

    @api
    def __call__(self, handle: Tensor) -> Tensor:
        _handles.found(handle, TensorList).items.clear()
        return handle


class TensorArrayClose(Primitive):
    """Frees the list."""

    @api
    def __call__(self, handle: Tensor) -> Tensor:
        _handles.close(handle, TensorList)
        return handle
