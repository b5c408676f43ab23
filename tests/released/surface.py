"""Describes the public Python API as plain data.

Run with a release's Python, it prints what later versions must keep.
"""

import ast
import dataclasses
import inspect
import json
import pkgutil
from importlib import import_module

from pydantic import BaseModel


def _default(value):
    """A plain default is part of the promise. Of any other, only that there is one."""
    if value is inspect.Parameter.empty:
        return ""
    return repr(value) if isinstance(value, str | int | None) else "..."


def parameters_of(function):
    return [
        " ".join([each.name, each.kind.name, _default(each.default)]).strip()
        for each in inspect.signature(function).parameters.values()
    ]


def _names_set_by(statement):
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.AnnAssign):
        return [statement.target.id]
    if isinstance(statement, ast.Assign):
        nodes = (node for target in statement.targets for node in ast.walk(target))
        return [node.id for node in nodes if isinstance(node, ast.Name)]
    return []


def _public_names(owner, body):
    names = [name for statement in body for name in _names_set_by(statement)]
    names += getattr(owner, "__all__", [])
    return sorted({name for name in names if not name.startswith("_")})


def fields_of(kind):
    if issubclass(kind, BaseModel):
        return list(kind.model_fields)
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return list(getattr(kind, "_fields", ()))


def _described(value):
    if inspect.isclass(value) and value.__module__.startswith("tracker"):
        body = ast.parse(inspect.getsource(value)).body[0].body
        names = set(_public_names(value, body)) - set(fields_of(value))
        members = {
            name: _described(getattr(value, name))
            for name in sorted(names)
            if hasattr(value, name)
        }
        described = {"fields": fields_of(value), "members": members}
        if not issubclass(value, BaseModel | Exception):
            described["parameters"] = parameters_of(value)
        return described
    if inspect.isfunction(inspect.unwrap(value)):
        return {"parameters": parameters_of(value)}
    return {"value": value} if isinstance(value, str | int) else {}


def surface():
    modules = []
    for package in map(import_module, ("tracker.core", "tracker.fight")):
        found = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
        modules += [package, *(import_module(name) for _, name, _ in found)]
    return {
        f"{module.__name__}:{name}": _described(getattr(module, name))
        for module in modules
        for name in _public_names(module, ast.parse(inspect.getsource(module)).body)
    }


if __name__ == "__main__":
    rows = (f"{json.dumps(name)}: {json.dumps(it)}" for name, it in surface().items())
    print("{\n" + ",\n".join(rows) + "\n}")
