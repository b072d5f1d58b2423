"""The tutorial's blocks, in order, as a reader would type them."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from support import python

import tegula


def test_the_tutorial_runs(tmp_path):
    if not (shutil.which("mpirun") and "MPI yes, FxT yes" in tegula.get_option("features")):
        pytest.skip("it needs MPI and FxT")
    page = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text()
    blocks = re.findall(r"^```(python|sh)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    steps = [f"import os, subprocess; os.chdir({str(tmp_path)!r})"] + [
        code if language == "python" else f"subprocess.run(['sh', '-ec', {code!r}], check=True)"
        for language, code in blocks
    ]
    output = python(
        "-c",
        "\n".join(steps),
        PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        OMPI_ALLOW_RUN_AS_ROOT="1",
        OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
        OMPI_MCA_rmaps_base_oversubscribe="1",
    )
    assert "executor=" in output
    assert "critical path" in output
    assert (tmp_path / "run" / "timeline.svg").exists()
