"""`mindspore.log`. `GLOG_v` sets the level, from 0 for debugging to 4 for critical only. The default is 2."""

import functools
import logging
import logging.handlers
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

_LEVELS = {"0": logging.DEBUG, "1": logging.INFO, "2": logging.WARNING, "3": logging.ERROR, "4": logging.CRITICAL}
_FORMATTER = logging.Formatter(
    "[%(levelname)s] ME(%(process)d:%(thread)d,%(processName)s):%(asctime)s.%(msecs)03d.000 "
    "[%(pathname)s:%(lineno)d] %(message)s",
    "%Y-%m-%d-%H:%M:%S",
)


class _Stderr(logging.Handler):
    """It looks `sys.stderr` up for each message, and so follows a redirection."""

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)


def _setting(name: str, default: str, choices: tuple[str, ...]) -> str:
    value = os.environ.get(name, "").strip() or default
    if value not in choices:
        raise ValueError(f"The environment variable {name} must be one of {list(choices)}, but got {value!r}.")
    return value


def _configure(logger: logging.Logger) -> dict[str, str | int]:
    level, to_stderr = _setting("GLOG_v", "2", tuple(_LEVELS)), _setting("GLOG_logtostderr", "1", ("0", "1"))
    config: dict[str, str | int] = {"GLOG_v": level, "GLOG_logtostderr": to_stderr}
    handlers: list[logging.Handler] = [_Stderr()]
    if to_stderr == "0":
        if not os.environ.get("GLOG_log_dir"):  # noqa: SIM112
            raise ValueError("When GLOG_logtostderr is 0, the environment variable GLOG_log_dir must be set.")
        folder = Path(os.environ["GLOG_log_dir"], f"rank_{os.environ.get('RANK_ID', '0')}", "logs")  # noqa: SIM112
        folder.mkdir(parents=True, exist_ok=True)
        size, count = (
            int(os.environ.get(*pair)) for pair in (("logger_maxBytes", 50 << 20), ("logger_backupCount", 30))
        )
        path = folder / f"mindspore.log.{os.getpid()}"
        handlers.append(logging.handlers.RotatingFileHandler(path, "a", size, count, "utf-8", delay=True))
        threshold = _setting("GLOG_stderrthreshold", "2", tuple(_LEVELS))
        handlers[0].setLevel(_LEVELS[threshold])
        config.update(
            GLOG_log_dir=str(folder), logger_maxBytes=size, logger_backupCount=count, GLOG_stderrthreshold=threshold
        )
    for handler in handlers:
        handler.setFormatter(_FORMATTER)
    logger.handlers, logger.propagate = handlers, False
    logger.setLevel(_LEVELS[level])
    return config


_logger = logging.getLogger("ms_compat")
_config = _configure(_logger)

debug = _logger.debug
info = _logger.info
warning = _logger.warning
error = _logger.error
critical = _logger.critical


def _get_logger() -> logging.Logger:
    return _logger


def get_level() -> str:
    """The level, as the digit that `GLOG_v` takes."""
    return str(_config["GLOG_v"])


def get_log_config() -> dict[str, str | int]:
    """The settings, by the names of their environment variables."""
    return dict(_config)


class _LogActionOnce:
    """Decorates a function whose warnings are wanted only in the first call under `key`."""

    is_logged: ClassVar[dict[str, bool]] = {}

    def __init__(self, logger: Any, key: str, no_warning: bool = False) -> None:
        self.logger, self.key, self.no_warning = logger, key, no_warning

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def quietened(*args: Any, **kwargs: Any) -> Any:
            if not self.no_warning and self.key not in self.is_logged:
                self.is_logged[self.key] = True
                return function(*args, **kwargs)
            warn, self.logger.warning = self.logger.warning, lambda *args, **kwargs: None
            try:
                return function(*args, **kwargs)
            finally:
                self.logger.warning = warn

        return quietened
