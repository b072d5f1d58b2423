"""Builds Tegula with ./bootstrap, and puts its libraries and commands into the wheel.

TEGULA_BUILT names a build that is done. With TEGULA_MANYLINUX, auditwheel comes next and adds the
libraries of other projects, under names that no other copy has.
"""

import json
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
OPEN_MPI, NO_MPI = "libmpi.so.40", "libtegula_no_mpi.so"

NO_MPI_SOURCE = """
#include <stdio.h>
#include <stdlib.h>
static void refuse(void) {
    fputs("tegula: this wheel runs on several ranks with Open MPI, and %s was not found: "
          "load it, or build Tegula from source for another MPI\\n", stderr);
    exit(3);
}
"""


def output_of(*command: str | Path, **environment: str) -> str:
    return subprocess.check_output(command, env=os.environ | environment, text=True)


def needed_by(files: list[Path], folders: str) -> dict[str, Path]:
    listing = output_of("ldd", *files, LD_LIBRARY_PATH=folders)
    found = re.findall(r"^\s*(\S+) => (.*) \(0x", listing, re.MULTILINE)
    return {name: Path(path) for name, path in found}


def relocate(source: Path, target: Path, left_behind: list[Path]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    output_of("strip", "--strip-debug", "-o", target, source)
    kept = [
        folder
        for folder in output_of("patchelf", "--print-rpath", target).strip().split(":")
        if folder.startswith("/") and not any(map(Path(folder).is_relative_to, left_behind))
    ]
    output_of("patchelf", "--set-rpath", ":".join(["$ORIGIN/../lib", *kept]), target)


def replace_mpi(files: list[Path], mpi: Path, folder: Path) -> None:
    """Links them to a library that has Open MPI's names and does nothing. Under mpirun the site's
    own is preloaded, and comes before it."""
    used = {line.split()[0] for file in files for line in symbols_of(file)}
    source = NO_MPI_SOURCE % OPEN_MPI
    for name, kind, *place in map(str.split, symbols_of(mpi, "--defined-only")):
        if name in used and kind in "TW":
            source += f'void {name}(void) __attribute__((alias("refuse")));\n'
        elif name in used:
            source += f"_Alignas(64) char {name}[0x{place[1]}];\n"
    compiler = ["cc", "-shared", "-fPIC", f"-Wl,-soname,{NO_MPI}", "-x", "c", "-"]
    subprocess.run([*compiler, "-o", folder / NO_MPI], input=source, text=True, check=True)
    for file in files:
        output_of("patchelf", "--replace-needed", OPEN_MPI, NO_MPI, file)


def symbols_of(file: Path, *options: str) -> list[str]:
    return output_of("nm", "-DP", *options, file).splitlines()


def copy_licences(libraries: list[Path], target: Path) -> None:
    """Of the libraries that bootstrap has built, and of those from conda-forge."""
    for prefix in {library.parent.parent for library in libraries}:
        names = {f"lib/{library.name}" for library in libraries if library.is_relative_to(prefix)}
        if not (prefix / "conda-meta").is_dir() and (prefix / "complete").exists():
            shutil.copytree(prefix / "share/licenses", target, dirs_exist_ok=True)
        for file in prefix.glob("conda-meta/*.json"):
            package = json.loads(file.read_text())
            if names.intersection(package["files"]):
                source = Path(package["link"]["source"], "info/licenses")
                (target / package["name"]).mkdir(parents=True, exist_ok=True)
                (target / package["name"] / "VERSION").write_text(
                    f"{package['version']}, under {package['license']}\n"
                )
                if source.is_dir():
                    shutil.copytree(source, target / package["name"], dirs_exist_ok=True)


def build(top: Path) -> Path:
    if "TEGULA_BUILT" in os.environ:
        return Path(os.environ["TEGULA_BUILT"])
    folder = Path(os.environ.get("TEGULA_BUILD", top / "build" / "wheel")).resolve()
    environment = {"TEGULA_PACKAGES": "user", **os.environ, "TEGULA_BUILD": str(folder)}
    if subprocess.call([top / "bootstrap", "build"], env=environment):
        raise SystemExit("Tegula could not be built: the lines above say why.")
    return folder


def is_from_bootstrap(library: Path) -> bool:
    return (library.parent.parent / "complete").exists()


def gather(built: Path, stage: Path, is_portable: bool) -> None:
    files = {f"lib/{name}": built / name for name in LIBRARIES}
    commands = [path for path in (built / "tegula", built / "tegula-bench") if path.exists()]
    files |= {f"bin/{path.name}": path for path in commands}
    needed = needed_by(list(files.values()), str(built))
    starpu = next(path.parent for name, path in needed.items() if "starpu" in name)
    files |= {f"bin/{path.name}": path for path in starpu.parent.glob("bin/starpu_fxt_tool")}
    for name, path in needed.items():
        if re.match("libtegula|libstarpu", name) or (is_from_bootstrap(path) and not is_portable):
            files[f"lib/{name}"] = path
    cached = [path.parent.parent for path in needed.values() if is_from_bootstrap(path)]
    for name, path in files.items():
        relocate(path, stage / name, [Path("/")] if is_portable else [built, starpu, *cached])
    shutil.copy(built.parent / "signatures.txt", stage / "lib")
    if is_portable:
        replace_mpi([stage / name for name in files], needed[OPEN_MPI], stage / "lib")
        folders = ":".join({str(path / "lib") for path in cached})
        needed = needed_by([stage / name for name in files], folders)
    copy_licences([*files.values(), *needed.values()], stage / "licenses")


class BuildHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise SystemExit("Tegula cannot be installed as editable: leave out -e.")
        folder = build(Path(self.root))
        stage = folder / "wheel-files"
        shutil.rmtree(stage, ignore_errors=True)
        gather(folder / ".libs", stage, "TEGULA_MANYLINUX" in os.environ)
        for part in stage.iterdir():
            build_data["force_include"][str(part)] = f"tegula/{part.name}"
        platform = sysconfig.get_platform().replace("-", "_")
        build_data |= {"pure_python": False, "tag": f"py3-none-{platform}"}
