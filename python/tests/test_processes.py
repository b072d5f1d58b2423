"""Ctrl-C, threads, children and unchanged scripts."""

import concurrent.futures
import os
import re
from pathlib import Path

import pytest
from support import Case, assert_same, python

import tegula


def test_importing_loads_nothing():
    python("-c", "import tegula; assert 'libtegula' not in open('/proc/self/maps').read()")


def test_ctrl_c_cancels_a_call():
    python("-c", """if True:
        import os, signal, threading, time, numpy, tegula
        def tasks():
            return tegula.statistic("cpu_tasks") + tegula.statistic("gpu_tasks")
        def interrupt():
            while tasks() == 0:
                time.sleep(0.001)
            os.kill(os.getpid(), signal.SIGINT)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        tegula.set_option("tile", 32)
        a = numpy.eye(2048) * 4
        threading.Thread(target=interrupt).start()
        try:
            tegula.cho_factor(a, overwrite_a=True)
            raise SystemExit("it was not interrupted")
        except KeyboardInterrupt:
            assert a[-1, -1] == 4
        assert (tegula.cholesky(numpy.eye(600) * 4).diagonal() == 2).all()
    """)  # fmt: skip


def test_ctrl_c_at_random_moments():
    """TEGULA_INTERRUPTS sets how many."""
    script = Path(__file__).with_name("interrupts.py")
    python(script, os.environ.get("TEGULA_INTERRUPTS", "150"))


@pytest.mark.parametrize("variable", ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"])
def test_thread_limits_are_honoured(variable):
    code = "import numpy, tegula; tegula.set_option('verbose', 1); tegula.inv(numpy.eye(200))"
    show = ("-c", code)
    assert " cores=1 " in python(*show, **{variable: "1"})
    assert " cores=2 " in python(*show, **{variable: "1"}, TEGULA_CPUS="2")


def test_threadpoolctl_is_honoured():
    log = python("-c", """if True:
        import numpy, tegula, threadpoolctl
        tegula.set_option("tile", 100)
        tegula.set_option("verbose", 1)
        a = 2 * numpy.eye(600)
        tegula.inv(a)
        with threadpoolctl.threadpool_limits(1):
            assert (tegula.inv(a) == a / 4).all()
        tegula.inv(a)
    """)  # fmt: skip
    before, limited, after = re.findall(r"dinvert .* cores=(\d+)", log)
    assert (limited, after) == ("1", before)


def test_a_thread_that_outlives_the_script():
    assert python("-c", """if True:
        import threading, numpy, tegula
        def work():
            threading.main_thread().join()
            print(tegula.eigh(numpy.eye(1100))[0].sum())
        threading.Thread(target=work).start()
    """) == "1100.0\n"  # fmt: skip


@pytest.mark.parametrize("is_loaded", [False, True])
@pytest.mark.parametrize("mebibytes", [10, 50, 150, 300])
def test_little_address_space(is_loaded, mebibytes):
    python("-c", f"""if True:
        import resource, numpy, tegula
        a = 2 * numpy.eye(100)
        solve = tegula.solve
        if {is_loaded}:
            tegula.get_option("version")
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + {mebibytes} * 2**20, -1))
        try:
            assert (solve(a, a[0]) == a[0] / 2).all()
        except MemoryError:
            pass
    """, TEGULA_GPUS="0")  # fmt: skip


def test_joined_options_and_small_stacks():
    assert python("-um", "tegula", "-c", """if True:
        import threading
        threading.stack_size(48 * 1024)
        threading.Thread(target=print, args=["started"]).start()
    """) == "started\n"  # fmt: skip


def test_the_configuration_is_shown(capsys):
    tegula.show_config()
    shown = capsys.readouterr().out
    assert all(part in shown for part in ("Built with: StarPU", "BLAS: OpenBLAS", "GPU"))


def test_nvidias_wheels_are_looked_in(tmp_path):
    folder = tmp_path / "nvidia" / "cu13" / "lib"
    folder.mkdir(parents=True)
    show = f"import sys, tegula; sys.path[1:1] = [{str(tmp_path)!r}]"
    found = python("-c", show + "; print(tegula.get_option('cuda_path'))", TEGULA_CUDA_PATH="mine")
    assert found.startswith("mine:")
    assert str(folder) in found


def test_threads(tile):
    def work(seed):
        case = Case(seed)
        a, b = case.regular(60), case.entries(60)
        assert_same(a @ tegula.solve(a, b), b)

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert len(list(pool.map(work, range(24)))) == 24


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(method):
    python("-c", f"""if True:
        import multiprocessing, numpy, tegula
        a = 2 * numpy.eye(600)
        tegula.inv(a)
        with multiprocessing.get_context("{method}").Pool(2) as pool:
            assert all((x == a / 4).all() for x in pool.map(tegula.inv, [a] * 3))
    """, TEGULA_TILE="200")  # fmt: skip


SCRIPT = """
import sys, numpy, scipy.linalg
assert sys.argv[1:] == ["one", "-two"]
a = numpy.random.default_rng(0).random((300, 300))
for linalg in (numpy.linalg, scipy.linalg):
    print("module", linalg.__name__, flush=True)
    assert numpy.allclose(a @ linalg.solve(a, a[0]), a[0])
    u, s, vh = linalg.svd(a)
    assert numpy.allclose(u * s @ vh, a)
    w, v = linalg.eigh(a + a.T)
    assert numpy.allclose(v * w @ v.T, a + a.T)
sys.exit(7)
"""


def test_an_unchanged_script(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT)
    command = ("-m", "tegula", script, "one", "-two")
    said = python(*command, status=7, TEGULA_VERBOSE="1", TEGULA_LAPACK_MIN="100")
    _, of_numpy, of_scipy = said.split("module ")
    assert all(name in of_numpy for name in ("dgesv", "dgesdd", "dsyevd"))
    assert all(name in of_scipy for name in ("dgesdd", "dsyevx"))
    said = python(*command, status=7, TEGULA_VERBOSE="1", TEGULA_LAPACK_MIN="1000")
    assert "dgesdd" not in said


@pytest.mark.parametrize("early", ["numpy", "scipy.linalg"])
def test_a_running_interpreter(early):
    said = python("-c", f"""if True:
        import numpy, tegula, {early}
        a = numpy.random.default_rng(0).random((120, 120))
        x, s = numpy.linalg.solve(a, a[0]), numpy.linalg.svd(a)[1]
        print("enabled", flush=True)
        tegula.enable()
        tegula.enable()
        import scipy.linalg
        assert numpy.allclose(numpy.linalg.solve(a, a[0]), x)
        assert numpy.allclose(scipy.linalg.svd(a)[1], s)
        assert numpy.allclose(scipy.linalg.inv(a[:9, :9]) @ a[:9, :9], numpy.eye(9))
    """, TEGULA_VERBOSE="1", TEGULA_LAPACK_MIN="100")  # fmt: skip
    before, after = said.split("enabled")
    assert not before and "dgesv" in after and "dgesdd" in after and "n=9" not in after


def test_numpys_transposing_copies_are_shared():
    """Threads take turns at that, and a forked child has none of the helpers."""
    python("-m", "tegula", "-c", """if True:
        import concurrent.futures, os, numpy
        def check(dtype):
            a = numpy.random.default_rng(0).random((2053, 1030)).astype(dtype)
            q, r = numpy.linalg.qr(a[:, :9])
            assert numpy.allclose(q @ r, a[:, :9], atol=1e-5)
            wide = numpy.random.default_rng(1).random((2053, 600)).astype(dtype)
            assert (numpy.linalg.solve(numpy.eye(2053, dtype=dtype), wide) == wide).all()
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            list(pool.map(check, "dD"))
        if os.fork() == 0:
            check("d")
            os._exit(0)
        assert os.wait()[1] == 0
    """, TEGULA_LAPACK_MIN="100000")  # fmt: skip


def test_a_script_gets_huge_pages_unless_they_are_refused():
    show = ("-m", "tegula", "-c", "import os; print(os.environ['GLIBC_TUNABLES'].split(':')[-1])")
    on, off = "glibc.malloc.hugetlb=1", "glibc.malloc.hugetlb=0"
    assert python(*show, GLIBC_TUNABLES="").strip() == on
    assert python(*show, GLIBC_TUNABLES=off).strip() == off


def test_scipys_ways_with_lapack():
    """It gives syevr no room for supports, reads gesdd's info, and reaches gecon through latdf."""
    python("-m", "tegula", "-c", """if True:
        import numpy, pytest, scipy.linalg as linalg
        a = numpy.diag(numpy.arange(1.0, 400))
        assert linalg.eigh(a, subset_by_value=[0, 500])[1].shape == a.shape
        with pytest.raises(ValueError, match="NaN|4th argument"):
            linalg.svd(a * numpy.nan, check_finite=False)
        turn, one = numpy.array([[1.0, 2], [-2, 1]]), numpy.eye(2)
        assert linalg.lapack.dtgsyl(turn, 3 * turn, one, one, one, one, ijob=2)[3] > 0
    """, TEGULA_LAPACK_MIN="0")  # fmt: skip
