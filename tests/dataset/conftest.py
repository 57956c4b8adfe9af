import pytest

from ms_compat.dataset import config


@pytest.fixture(autouse=True)
def fresh_settings(monkeypatch):
    monkeypatch.setattr(config, "_values", dict(config._DEFAULTS))
