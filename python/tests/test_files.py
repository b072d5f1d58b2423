"""The command on files that NumPy and SciPy write, and they on its files."""

import itertools
import struct
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support import Case, assert_same

from tegula import get_option


@pytest.fixture
def tegula(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if any(f"{name} no" in get_option("features") for name in ("libcsv", "libzip", "matio")):
        pytest.skip("a file library was left out")

    def run(*arguments, status=0):
        command = [Path(sys.executable).with_name("tegula"), *arguments]
        child = subprocess.run(command, capture_output=True, text=True)
        assert child.returncode == status, child.stderr
        return child.stderr

    return run


@pytest.mark.parametrize("seed", range(4))
def test_dense_files(tegula, seed):
    a = Case(seed).entries(5, 3)
    exact = a.astype("D" if seed > 1 else "d")
    np.savetxt("a.csv", exact, delimiter=",", header="x,y,z")
    np.savetxt("a.txt", exact)
    np.savez("a.npz", a)
    np.savez_compressed("two.npz", a=a, b=a.T)
    scipy.io.savemat("a.mat", {"a": a, "note": "text"}, do_compression=seed % 2)
    scipy.io.savemat("old.mat", {"b": a.T, "a": a}, format="4")
    for name in ("a.csv", "a.txt", "a.npz", "two.npz:a", "a.mat", "old.mat:a"):
        tegula("convert", name, "x.npy")
        assert_same(np.load("x.npy"), exact, 0)
    for name in ("x.csv", "two.npz:x", "a.mat:x"):
        tegula("convert", "x.npy", name)
    assert_same(np.loadtxt("x.csv", exact.dtype, delimiter=","), exact, 0)
    with np.load("two.npz") as arrays:
        assert_same((arrays["x"], arrays["b"]), (exact, a.T), 0)
    variables = scipy.io.loadmat("a.mat")
    assert_same((variables["x"], variables["a"]), (exact, a), 0)
    assert variables["note"] == "text"


@pytest.mark.parametrize("kind", ["csr", "csc", "coo", "dia"])
@pytest.mark.parametrize("seed", [1, 3])
def test_sparse_files(tegula, kind, seed):
    a = np.triu(Case(seed).entries(5, 7), -1)
    scipy.sparse.save_npz("a.npz", scipy.sparse.csr_array(a).asformat(kind))
    scipy.io.savemat("a.mat", {"a": scipy.sparse.csc_array(a)})
    for name in ("a.npz", "a.mat"):
        for output in ("x.npy", "x.npz", "x.mat"):
            tegula("convert", name, output)
        assert_same(np.load("x.npy"), a, 0)
        assert_same(scipy.sparse.load_npz("x.npz").toarray(), a, 0)
        assert_same(scipy.io.loadmat("x.mat", spmatrix=False)["A"].toarray(), a, 0)


@pytest.mark.parametrize("a", [np.eye(50), np.ones((5, 5)), 1j * np.eye(2, 7), np.zeros((4, 6))])
def test_sparse_matrices_of_version_4(tegula, a):
    scipy.io.savemat("a.mat", {"a": scipy.sparse.csc_array(a)}, format="4")
    tegula("convert", "a.mat", "x.npy")
    assert_same(np.load("x.npy"), a, 0)


def element(kind, content):
    return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)


def test_a_matrix_beside_objects_of_version_5(tegula):
    """An object has three names and a reference. Its contents come last, as nameless bytes."""
    texts = b"".join(element(1, text) for text in (b"when", b"MCOS", b"datetime"))
    sizes = element(5, struct.pack("<ii", 1, 8))
    nameless = element(14, element(6, struct.pack("<II", 9, 0)) + sizes + element(1, b"")
                       + element(2, bytes(8)))  # fmt: skip
    opaque = element(14, element(6, struct.pack("<II", 17, 0)) + texts + nameless)
    scipy.io.savemat("plain.mat", {"a": np.eye(3)})
    plain = Path("plain.mat").read_bytes()
    Path("a.mat").write_bytes(plain[:128] + opaque + plain[128:] + nameless)
    for name in ("a.mat", "a.mat:a"):
        tegula("convert", name, "x.npy")
        assert_same(np.load("x.npy"), np.eye(3), 0)
    assert "not an array of numbers" in tegula("solve", "a.mat:when", status=2)


@pytest.mark.parametrize("is_sparse", [False, True])
def test_a_matrix_beside_objects_of_version_7_3(tegula, is_sparse):
    a = np.triu(Case(3).entries(3, 4))
    pair, columns = [("real", "d"), ("imag", "d")], scipy.sparse.csc_array(a)
    with h5py.File("a.mat", "w", userblock_size=512) as file:
        file.create_group("F").attrs["MATLAB_class"] = np.bytes_("function_handle")
        file["T"] = np.ones((6, 1), "u4")
        file["T"].attrs["MATLAB_class"] = np.bytes_("table")
        if is_sparse:
            file["a/data"], file["a/ir"] = columns.data.view(pair), columns.indices.astype("u8")
            file["a/jc"] = columns.indptr.astype("u8")
            file["a"].attrs["MATLAB_sparse"] = np.uint64(3)
        else:
            file["a"] = a.T.copy().view(pair)
        file["a"].attrs["MATLAB_class"] = np.bytes_("double")
    with open("a.mat", "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    tegula("convert", "a.mat", "x.npy")
    assert_same(np.load("x.npy"), a, 0)
    assert "not an array of numbers" in tegula("solve", "a.mat:F", status=2)


def test_a_system_in_one_file(tegula):
    a, b = np.diag([1, 2, 4]).astype("i2"), np.array([True, True, True])
    scipy.io.savemat("s.mat", {"A": a, "b": b, "marks": scipy.sparse.csc_array(a > 1)})
    assert "A, b, marks" in tegula("solve", "s.mat", status=2)
    tegula("solve", "s.mat:A", "s.mat:b", "-o", "s.mat:x")
    assert_same(scipy.io.loadmat("s.mat", spmatrix=False)["x"], [[1], [0.5], [0.25]])
    tegula("convert", "s.mat:marks", "x.npy")
    assert_same(np.load("x.npy"), 1.0 * (a > 1))


def cantilever(length):
    """A row of steel cubes, held at one end. CG's residual on it grows for a long time."""
    corners = np.array(list(itertools.product((0, 1), repeat=3)))
    cube = np.zeros((8, 3, 8, 3))
    for point in 0.5 + (corners - 0.5) / 3**0.5:
        factors = np.where(corners, point, 1 - point)
        g = (2 * corners - 1) * factors.prod(1, keepdims=True) / factors
        cube += 1.5 * np.einsum("ai,bj->aibj", g, g) + np.einsum("aj,bi->aibj", g, g)
        cube += np.einsum("ak,bk,ij->aibj", g, g, np.eye(3))
    at = 12 * np.arange(length)[:, None] + np.arange(24)
    places = np.repeat(at, 24, 1).ravel(), np.tile(at, 24).ravel()
    return scipy.sparse.csr_array((np.tile(1e10 * cube.ravel(), length), places))[12:, 12:]


def test_auto_solves_a_slender_cantilever(tegula):
    a = cantilever(200)
    b = np.zeros(a.shape[0])
    b[-10::3] = 1
    scipy.sparse.save_npz("a.npz", a)
    np.save("b.npy", b)
    tegula("solve", "a.npz", "b.npy", "--tolerance", "1e-4", "-o", "x.npy")
    assert np.linalg.norm(a @ np.load("x.npy") - b) < 1.1e-4 * np.linalg.norm(b)


def test_what_is_no_matrix_is_named(tegula):
    scipy.io.savemat("a.mat", {"s": {"field": 1}, "cube": np.ones((2, 2, 2)), "a": [[1]]})
    assert "not an array of numbers" in tegula("solve", "a.mat:s", status=2)
    assert "3 dimensions" in tegula("solve", "a.mat:cube", status=2)
    assert "might be lost" in tegula("solve", "a.mat:a", "-o", "a.mat:x", status=2)
    scipy.sparse.save_npz("a.npz", scipy.sparse.bsr_array(np.eye(4)))
    assert "tocsr" in tegula("solve", "a.npz", status=2)
    parts = {"format": b"csr", "data": [1.0], "indptr": [0, 1], "shape": [1, 1], "indices": [0]}
    for change, status, words in (
        ({"indices": [1]}, 2, "outside its shape"),
        ({"indptr": [0, 2]}, 2, "do not make a matrix"),
        ({"shape": [1, 2**40]}, 2, "more than 2147483647"),
    ):
        np.savez("a.npz", **parts | change)
        assert words in tegula("convert", "a.npz", "x.mtx", status=status)
