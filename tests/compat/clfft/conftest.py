"""The libraries and the device. DROP_IN names the drop-in, and REAL_LIBRARY any real clFFT."""

import ctypes
import os
from collections.abc import Iterator

import client
import pytest


def opened(path: str) -> Iterator[ctypes.CDLL]:
    library = ctypes.CDLL(path)
    client.succeed(library.clfftSetup(None))
    yield library
    client.succeed(library.clfftTeardown())


@pytest.fixture(scope="session")
def ours() -> Iterator[ctypes.CDLL]:
    yield from opened(os.environ["DROP_IN"])


@pytest.fixture(scope="session")
def real_path() -> str:
    if "REAL_LIBRARY" not in os.environ:
        pytest.skip("clFFT and its header are not installed")
    return os.environ["REAL_LIBRARY"]


@pytest.fixture(scope="session")
def real(real_path: str) -> Iterator[ctypes.CDLL]:
    yield from opened(real_path)


@pytest.fixture(scope="session")
def context() -> client.Context:
    try:
        return client.Context()
    except OSError as error:
        pytest.skip(str(error))
