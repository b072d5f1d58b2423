"""Matrix, Sequence and traces."""

import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from support import Case, assert_same

import tegula


@pytest.mark.parametrize("seed", range(4))
def test_a_factor_is_kept(seed, tile):
    case = Case(seed)
    a, b = case.definite(50), case.sides(50)
    kept, x = tegula.Matrix(case.laid_out(a)), np.linalg.solve(a, b)
    assert_same(tegula.cho_solve(tegula.cho_factor(kept, case.flag()), b), x)
    lu = tegula.lu_factor(kept)
    assert_same(tegula.lu_solve(lu, b), x)
    assert_same(tegula.lu_solve(lu, kept).to_array(), np.eye(50, dtype=case.dtype))
    assert_same(tegula.solve(kept, b), x)
    assert_same(pickle.loads(pickle.dumps(kept)).to_array(), a, 0)


def test_a_sequence_keeps_its_order(tile):
    case = Case(3)
    a, b = case.definite(50), case.entries(50, 3)
    factor, x, product = tegula.Matrix(a), tegula.Matrix(b), tegula.Matrix(b)
    with tegula.Sequence() as sequence:
        sequence.cho_factor(factor, lower=True)
        sequence.solve_triangular(factor, x, lower=True)
        sequence.solve_triangular(factor, x, "C", lower=True)
        sequence.matmul(tegula.Matrix(a), x, product, alpha=2j, beta=1)
    assert_same(product.to_array(), (1 + 2j) * b)


def test_a_sequence_raises_its_first_failure(tile):
    a, b = tegula.Matrix(-np.eye(40)), tegula.Matrix(np.ones((40, 1)))
    with pytest.raises(np.linalg.LinAlgError, match="positive definite"), tegula.Sequence() as s:
        s.cho_solve(s.cho_factor(a), b)
    with pytest.raises(ValueError, match="ndarray"):
        tegula.Sequence().cho_factor(np.eye(2))
    with pytest.raises(ValueError, match="complex"):
        tegula.Matrix([[1j]], dtype=float)


@pytest.mark.parametrize("structure", ["gen", "pos"])
def test_a_large_system_goes_to_the_gpu_once(structure):
    if "GPU 0" not in tegula.get_option("hardware"):
        pytest.skip("there is no GPU")
    n = 8192
    a, before = np.eye(n) * n + 1, tegula.statistic("bytes_to_gpu")
    assert_same(tegula.solve(a, np.ones(n), assume_a=structure), np.full(n, 0.5 / n), n)
    assert 0 < tegula.statistic("bytes_to_gpu") - before < 1.5 * a.nbytes


def test_a_trace_shows_itself(tmp_path):
    if "FxT no" in tegula.get_option("features"):
        pytest.skip("FxT was left out")
    with tegula.trace(tmp_path / "run") as run:
        tegula.cholesky(np.eye(600))
    assert "potrf" in str(run)
    assert ElementTree.fromstring(run._repr_svg_()).tag.endswith("svg")
    assert tegula.get_option("trace") == ""


def test_options():
    assert tegula.get_option("version") == tegula.__version__
    with pytest.raises(ValueError, match="tiles"):
        tegula.set_option("tiles", 3)
