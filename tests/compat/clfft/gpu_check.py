"""Checks the clFFT drop-in against the definition, and against clFFT where that is installed."""

import argparse
import ctypes
import sys

import cases
import client


def open_real_library() -> ctypes.CDLL | None:
    try:
        library = ctypes.CDLL("libclFFT.so.2")
    except OSError:
        return None
    # A symbol of its dependency gives away a drop-in on the loader's path.
    return None if hasattr(library, "wefft_version") else library


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drop_in", help="the drop-in's libclFFT.so.2")
    parser.add_argument("--short", action="store_true", help="leave out the large transforms")
    arguments = parser.parse_args()
    real = open_real_library()  # first, or the name would find the drop-in
    ours = ctypes.CDLL(arguments.drop_in)
    context = client.Context()

    selected = cases.SMALL | cases.BEYOND_CLFFT | ({} if arguments.short else cases.LARGE)
    failures = 0
    for name, case in selected.items():
        try:
            cases.check(ours, None if name in cases.BEYOND_CLFFT else real, context, case)
            print(f"ok      {name}", flush=True)
        except AssertionError as error:
            failures += 1
            print(f"FAILED  {name}: {error}", flush=True)
    for library in filter(None, (ours, real)):
        client.succeed(library.clfftTeardown())
    print(f"{len(selected) - failures} of {len(selected)} transforms passed on {context.name()}")
    print("against the definition " + ("and clFFT" if real else "alone: clFFT is not installed"))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
