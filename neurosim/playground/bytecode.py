"""Compile ahead what the page imports as it starts, which would take half of its starting time.

Bytecode suits one version of Python only, so Pyodide itself makes it, once, under Node.js.
"""

import hashlib
import io
import subprocess
import tempfile
import zipfile
from pathlib import Path

from neurosim.errors import NeurosimError
from neurosim.files.writing import write_file
from neurosim.playground import runtime

Files = dict[str, bytes]  # by their paths

NODE_SCRIPT = """
import { loadPyodide } from "./pyodide.mjs";
const python = await loadPyodide();
python.mountNodeFS("/packages", "packages");
python.runPython(process.argv[2]);
"""
PYTHON_SCRIPT = """
import sys
sys.path.append("/packages")
sys.dont_write_bytecode = True
from neurosim.playground.controller import Controller, Setup
Controller(Setup()).do_step()
import importlib.util, marshal, zipfile
with zipfile.ZipFile("/packages/bytecode.zip", "w") as archive:
    header = importlib.util.MAGIC_NUMBER + bytes([1]) + bytes(11)  # 1: never check the source
    for name, module in list(sys.modules.items()):
        spec = getattr(module, "__spec__", None)
        is_source = spec and spec.name == name and str(spec.origin).endswith(".py")
        if is_source and not name.startswith("neurosim"):
            path = spec.origin.removeprefix("/packages/").split(".zip/")[-1]
            level = 2 if name.startswith("networkx") else 0  # 2 drops its megabytes of docstrings
            code = compile(spec.loader.get_source(name), path, "exec", optimize=level)
            archive.writestr(path + "c", header + marshal.dumps(code))
"""


def precompiled(pyodide: Files, packages: Files) -> tuple[bytes, Files]:
    """Python's library as a zip, and the packages, with bytecode in place of some sources."""
    pins = hashlib.sha256("".join(runtime.SHA256.values()).encode()).hexdigest()[:16]
    cached = runtime.cache_folder() / f"bytecode-{pins}.zip"
    if not cached.is_file():
        write_file(cached, _compile(pyodide, packages))
    bytecode, library = _unzipped(cached.read_bytes()), io.BytesIO()
    with zipfile.ZipFile(library, "w") as archive:  # The page compresses it later.
        for name, content in _swapped(_unzipped(pyodide["python_stdlib.zip"]), bytecode).items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return library.getvalue(), _swapped(packages, bytecode)


def _unzipped(content: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _swapped(sources: Files, bytecode: Files) -> Files:
    kept = {name: content for name, content in sources.items() if f"{name}c" not in bytecode}
    return kept | {name: content for name, content in bytecode.items() if name[:-1] in sources}


def _compile(pyodide: Files, packages: Files) -> bytes:
    files = pyodide | {f"packages/{name}": content for name, content in packages.items()}
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (files | {"compile.mjs": NODE_SCRIPT.encode()}).items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        command = [runtime.node_program("node"), "compile.mjs", PYTHON_SCRIPT]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            reason = " ".join(done.stderr.split())[-300:]
            raise NeurosimError(
                f"Node.js could not run Pyodide ({reason}). Install a newer Node.js."
            )
        return Path(folder, "packages", "bytecode.zip").read_bytes()
