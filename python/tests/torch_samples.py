"""Runs PyTorch's own samples of the operators that tegula.torch replaces, with and without it.

python python/tests/torch_samples.py [cpu|cuda]      It needs the package expecttest.
"""

import sys

import torch
from torch.testing._internal.common_methods_invocations import op_db

import tegula.torch

NAMES = "cholesky cholesky_ex solve solve_ex inv inv_ex det lu_factor lu_factor_ex qr eigh eigvalsh"
NAMES += " svd svdvals lstsq matrix_exp"


def evaluate(op, sample):
    """Its results, without the signs and pivots that are free, and their gradients."""
    result = sample.output_process_fn_grad(op(sample.input, *sample.args, **sample.kwargs))
    results = [result] if torch.is_tensor(result) else list(result)
    if op.name == "linalg.svd":
        k = min(sample.input.shape[-2:])
        results = [x if x.ndim < 2 else x[..., :k, :k].abs() for x in results]
    if "lu_factor" in op.name:  # cuBLAS measures a complex pivot otherwise than LAPACK does
        p, lower, upper = torch.lu_unpack(*results[:2])
        results = [p @ lower @ upper, *results[2:]]
    loss = sum(x.abs().square().cos().sum() for x in results if x.requires_grad)
    if not torch.is_tensor(loss):
        return results, None
    return results, torch.autograd.grad(loss, sample.input, allow_unused=True)


def main():
    device = sys.argv[1] if len(sys.argv) > 1 else "cuda"
    agreed, complaints = 0, []
    for op in op_db:
        if op.name.removeprefix("linalg.") not in NAMES.split() or "linalg." not in op.name:
            continue
        for dtype in (torch.float64, torch.complex128):
            for sample in op.sample_inputs(device, dtype, requires_grad=True):
                expected = evaluate(op, sample)
                with tegula.torch.enable(always=True):
                    ours = evaluate(op, sample)
                try:
                    torch.testing.assert_close(ours, expected, rtol=1e-6, atol=1e-6)
                    agreed += 1
                except AssertionError as error:
                    complaints.append(f"{op.name} {sample.summary()}: {error}")
    tasks = tegula.statistic("cpu_tasks") + tegula.statistic("gpu_tasks")
    print(agreed, "samples agree, in", tasks, "tasks of ours")
    sys.exit("\n".join(complaints) or None)


if __name__ == "__main__":
    main()
