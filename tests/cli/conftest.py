"""Runs the `wefft` program that the environment variable WEFFT names."""

import os
import subprocess

import pytest


class Program:
    def __init__(self, path):
        self.path = path

    def run(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        command = [self.path, *map(str, arguments)]
        return subprocess.run(command, timeout=120, check=False, **options)

    def output(self, *arguments, **options):
        """The standard output of a run that must succeed quietly."""
        result = self.run(*arguments, **options)
        assert (result.returncode, result.stderr) == (0, b""), result.stdout
        return result.stdout.decode()

    def error(self, *arguments, **options):
        """The message of a run that must fail."""
        result = self.run(*arguments, **options)
        assert result.returncode == 1
        assert result.stderr.startswith(b"wefft: ")
        return result.stderr.decode()


@pytest.fixture
def wefft():
    return Program(os.environ["WEFFT"])
