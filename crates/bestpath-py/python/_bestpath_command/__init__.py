"""The `bestpath` command. It lies outside the package, whose import of NumPy would be most of a short run."""

import os
import signal
import sys
from importlib.machinery import PathFinder


def main() -> int:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    package = os.path.join(os.path.dirname(os.path.dirname(__file__)), "bestpath")
    spec = PathFinder.find_spec("bestpath._native", [package])
    native = sys.modules.get("bestpath._native")
    if native is None and spec and spec.loader and (native := spec.loader.create_module(spec)):
        spec.loader.exec_module(native)
    if native is None:
        raise ImportError(f"{package} lacks its native module; install bestpath again")
    return int(native.command(["bestpath", *sys.argv[1:]], [sys.executable, "-I", "-S", __file__]))


if __name__ == "__main__":
    sys.exit(main())
