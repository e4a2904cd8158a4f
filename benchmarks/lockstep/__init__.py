"""Play a shipped game and OpenSpiel's side by side. Each module here but `driver` has the `Adapter` for one game."""

import importlib
import pkgutil

from .driver import Lockstep


def adapters() -> dict[str, Lockstep]:
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "driver"]
    return {name: importlib.import_module(f"{__name__}.{name}").Adapter(name) for name in names}
