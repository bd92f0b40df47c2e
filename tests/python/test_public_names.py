"""The public names and signatures are those of public_names.txt.

Programs rely on every line there. Add lines, or parameters with defaults at a line's end.
"""

import inspect
from pathlib import Path

import wefft

RECORDED = set(Path(__file__).with_name("public_names.txt").read_text().splitlines())


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return inspect.Signature([p.replace(annotation=p.empty) for p in parameters])


def describe(name, thing):
    yield f"{name}{signature(thing)}" if callable(thing) else name
    if inspect.ismodule(thing):
        for member in thing.__all__:
            yield from describe(f"{name}.{member}", getattr(thing, member))
    elif inspect.isclass(thing):
        for member in [*dir(thing), *inspect.get_annotations(thing)]:
            if member == "__call__" or not member.startswith("_"):
                yield from describe(f"{name}.{member}", getattr(thing, member, None))


def test_nothing_was_removed_or_changed():
    assert not RECORDED - set(describe("wefft", wefft))


def test_everything_is_recorded():
    assert not set(describe("wefft", wefft)) - RECORDED


def test_every_other_module_is_private():
    modules = {file.stem for file in Path(wefft.__file__).parent.glob("[!_]*.py")}
    assert modules == {name for name in wefft.__all__ if inspect.ismodule(getattr(wefft, name))}
