"""`mindspore.DeviceCtx`."""

from __future__ import annotations

from ms_compat._core import checks, device, placement
from ms_compat._core.errors import api
from ms_compat._core.state import override


class DeviceCtx:
    """A block in which this thread makes its tensors, and runs its operators, on the device `name`."""

    @api
    def __init__(self, name: str, device_id: int | None = None) -> None:
        self.name = checks.one_of("name", name, (*device.TARGETS, "meta"))
        self.device_id = None if device_id is None else checks.integer("device_id", device_id, at_least=0)
        self._scopes: list[override] = []

    def __enter__(self) -> DeviceCtx:
        place = placement.named(self.name if self.device_id is None else f"{self.name}:{self.device_id}")
        self._scopes.append(override(device=place, device_target=self.name))
        self._scopes[-1].__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._scopes.pop().__exit__(*exception)
