"""Builds Tegula with ./bootstrap, and puts its libraries, StarPU and the command into the wheel."""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LIBRARIES = [
    "libtegula.so.0",
    "libtegula_lapack.so.0",
    "libwheel32.so",
    "libwheel64.so",
    "libnumpy1.so",
]

# Where pip puts the CUDA libraries of PyTorch, CuPy and JAX. A process has only one of each, so
# theirs come before the toolkit's.
NVIDIA_FOLDERS = ["cu13", "cublas", "cusolver", "cusparse", "nvjitlink"]


def output_of(*command: str | Path, **environment: str) -> str:
    return subprocess.check_output(command, env=os.environ | environment, text=True)


def carried_libraries(program: Path, built: Path) -> dict[str, Path]:
    listing = output_of("ldd", program, LD_LIBRARY_PATH=str(built))
    found = re.findall(r"^\s*(lib(?:tegula|starpu)\S*) => (.*) \(0x", listing, re.MULTILINE)
    return {name: Path(path) for name, path in found}


def relocate(source: Path, target: Path, left_behind: list[Path]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    output_of("strip", "--strip-debug", "-o", target, source)
    kept = [
        folder
        for folder in output_of("patchelf", "--print-rpath", target).strip().split(":")
        if folder.startswith("/") and Path(folder) not in left_behind and Path(folder).is_dir()
    ]
    first = ["$ORIGIN/../lib", *(f"$ORIGIN/../../nvidia/{name}/lib" for name in NVIDIA_FOLDERS)]
    output_of("patchelf", "--set-rpath", ":".join(first + kept), target)


class BuildHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        top = Path(self.root)
        if version == "editable":
            raise SystemExit("Tegula cannot be installed as editable: leave out -e.")
        build = Path(os.environ.get("TEGULA_BUILD", top / "build" / "wheel")).resolve()
        settings = {"TEGULA_BUILD": str(build), "TEGULA_PACKAGES": "list"}
        if subprocess.call([top / "bootstrap", "build"], env=os.environ | settings):
            raise SystemExit("Tegula could not be built: the lines above say why.")
        built, stage = build / ".libs", build / "wheel-files"
        libraries = {name: built / name for name in LIBRARIES}
        libraries |= carried_libraries(built / "tegula", built)
        starpu = next(path.parent for name, path in libraries.items() if "starpu" in name)
        files = {f"lib/{name}": path for name, path in libraries.items()}
        files |= {"bin/tegula": built / "tegula"}
        files |= {f"bin/{path.name}": path for path in starpu.parent.glob("bin/starpu_fxt_tool")}
        shutil.rmtree(stage, ignore_errors=True)
        for name, path in files.items():
            relocate(path, stage / name, [built, starpu])
            build_data["force_include"][str(stage / name)] = f"tegula/{name}"
        platform = sysconfig.get_platform().replace("-", "_")
        build_data |= {"pure_python": False, "tag": f"py3-none-{platform}"}
