"""Write what the installed corefloop offers: `python list_interface.py FOLDER`.

Run it once for each release, with that release installed. It writes `names.txt` (every public
Python name, with its arguments) and `surface.txt` (commands, flags, routes, fields and settings).
"""

import ast
import inspect
import sys
from importlib import import_module
from pathlib import Path

PACKAGES = ("", "_cli", "_flows", "_pipelines", "_services")
SCRIPTS = ("worker", "migrations")  # They are run, and cannot be imported.


def public_names():
    for suffix in PACKAGES:
        root = Path(import_module(f"corefloop{suffix}").__file__).parent
        for path in sorted(root.rglob("*.py")):
            parts = path.relative_to(root.parent).with_suffix("").parts
            if set(parts).isdisjoint(SCRIPTS):
                module = import_module(".".join(parts).removesuffix(".__init__"))
                yield module.__name__
                for name in _defined(ast.parse(path.read_text()).body):
                    yield f"{module.__name__}:{name}{_arguments(find(module, name))}"


def find(module, name):
    """A field without a default is no attribute of its class, and gives None."""
    owner, _, member = name.partition(".")
    found = getattr(module, owner)
    if not member:
        return found
    fields = {*getattr(found, "__dataclass_fields__", ()), *getattr(found, "model_fields", ())}
    return None if member in {*fields, *found.__annotations__} else getattr(found, member)


def _defined(body):
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names = [node.name]
        elif isinstance(node, ast.ImportFrom):
            names = [alias.name for alias in node.names if alias.asname == alias.name]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = getattr(node, "targets", None) or [node.target]
            names = [n.id for t in targets for n in ast.walk(t) if _is_assigned(n)]
            if names == ["__all__"]:
                names = ast.literal_eval(node.value)
        else:
            continue
        for name in (name for name in names if not name.startswith("_")):
            yield name
            if isinstance(node, ast.ClassDef):
                yield from (f"{name}.{member}" for member in _defined(node.body))


def _is_assigned(node):
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


def _arguments(value):
    """Names and kinds. `=...` marks an argument that may be left out."""
    if not callable(value) or not (inspect.isroutine(value) or inspect.isclass(value)):
        return ""
    try:
        parameters = inspect.signature(value).parameters.values()
    except ValueError:
        return ""
    bare = (
        p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else ...)
        for p in parameters
    )
    return str(inspect.Signature(list(bare))).replace("Ellipsis", "...")


def surface():
    import typer

    from corefloop_cli.main import app
    from corefloop_pipelines.settings.experiment import WorkspaceSettings
    from corefloop_pipelines.settings.team import TeamSettings
    from corefloop_services.api import api

    yield from _flags("corefloop", typer.main.get_command(app))
    described = api.openapi()
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            yield f"route {method.upper()} {path}"
            for parameter in route.get("parameters", ()):
                yield f"route {method.upper()} {path} {parameter['name']}"
    for name, schema in described["components"]["schemas"].items():
        yield from (f"field {name}.{field}" for field in schema.get("properties", ()))
    for settings in (WorkspaceSettings(), TeamSettings()):
        yield from _settings("setting ", settings.model_dump(mode="json"))


def _flags(name, command):
    yield f"command {name}"
    for parameter in command.params:
        yield from (f"command {name} {flag}" for flag in parameter.opts)
    for word, inner in getattr(command, "commands", {}).items():
        yield from _flags(f"{name} {word}", inner)


def _settings(prefix, values):
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _settings(f"{prefix}{name}.", value)
        else:
            yield prefix + name


if __name__ == "__main__":
    for file, lines in (("names.txt", public_names()), ("surface.txt", surface())):
        Path(sys.argv[1], file).write_text("".join(f"{line}\n" for line in lines))
