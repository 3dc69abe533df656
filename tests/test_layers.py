"""Imports point one way, so that each package can be read knowing only those below it."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "smt"
LAYERS = [
    "__init__ __main__",
    "cli",
    "serve",
    "drafting illustrate score suggest",
    "api",
    "translator numerals evaluation",
    "tune",
    "decode",
    "align lm phrases documents",
    "corpus viz",
    "text report",
    "core",
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names.split()}
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in PACKAGE.rglob("*.py")
}


def imported(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "the kernel cache follows only absolute imports"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def home_of(name):
    """The module of an imported name, which may itself be a module or a package."""
    parent = name.rpartition(".")[0]
    homes = name, f"{name}.__init__", parent, f"{parent}.__init__"
    return next((home for home in homes if home in MODULES), name)


def test_every_part_has_a_layer():
    assert {module.split(".")[1] for module in MODULES} == set(DEPTH)


def test_imports_point_down():
    upward = [
        f"{module} imports {name}"
        for module, tree in MODULES.items()
        for name in imported(ast.walk(tree))
        if name.startswith("smt.")
        and (other := name.split(".")[1]) != (own := module.split(".")[1])
        and DEPTH[other] <= DEPTH[own]
    ]
    assert not upward, "\n".join(upward)


def test_no_modules_import_each_other_in_a_ring():
    """An import counts wherever it stands: in a function, or under TYPE_CHECKING."""
    needs = {
        module: set(map(home_of, imported(ast.walk(tree)))) for module, tree in MODULES.items()
    }
    assert set(TopologicalSorter(needs).static_order()) >= set(MODULES)


def test_help_loads_no_heavy_library():
    code = (
        "import sys, smt.cli; smt.cli.smt(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=PACKAGE.parent)
    loaded = set(done.stdout.decode().split())
    assert "smt.cli.suggest" in loaded
    assert not loaded & {"numba", "numpy", "regex", "rich", "sacrebleu"}
