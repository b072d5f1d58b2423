"""`python interrupts.py COUNT` interrupts so many calls at random moments. Nothing may come of that
but KeyboardInterrupt, and the next call must be right."""

import random
import signal
import sys
import time

import numpy as np

import tegula

A = 4 * np.eye(96) + np.random.default_rng(0).random((96, 96)) / 96
A, X = A + A.T, np.ones((96, 2))
LARGE = np.diag(np.arange(1.0, 1100))


def in_a_sequence():
    a, b = tegula.Matrix(A), tegula.Matrix(A @ X)
    with tegula.Sequence() as sequence:
        sequence.lu_solve(sequence.lu_factor(a), b)
    assert np.allclose(b.to_array(), X)


def on_arrays():
    assert np.allclose(tegula.solve(A, A @ X), X)


def on_other_threads():
    tegula.set_option("tile", 400)
    assert np.allclose(tegula.cholesky(LARGE) ** 2, LARGE)


def by_iterations():
    assert np.allclose(tegula.sparse.cg(A, A @ X[:, 0], rtol=1e-10)[0], 1)


def interrupt(work, seconds):
    """Whether the signal came in time."""
    try:
        tegula.set_option("tile", 32)
        signal.setitimer(signal.ITIMER_REAL, max(1e-6, random.uniform(0, seconds)))
        work()
        signal.setitimer(signal.ITIMER_REAL, 0)
        time.sleep(0)
    except KeyboardInterrupt:
        return True
    return False


def main(count):
    random.seed(0)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    durations = {}
    for work in [in_a_sequence, on_arrays, by_iterations, on_other_threads] * 2:
        tegula.set_option("tile", 32)
        start = time.perf_counter()
        work()
        durations[work] = time.perf_counter() - start
    while count > 0:
        (work,) = random.choices(list(durations), [6, 2, 1, 1])
        count -= interrupt(work, durations[work])
        tegula.set_option("tile", 32)
        in_a_sequence()


if __name__ == "__main__":
    main(int(sys.argv[1]))
