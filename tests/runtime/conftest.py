from tests.runtime.support import elsewhere, rig

__all__ = ["elsewhere", "rig"]
