"""Times steps of a Shampoo optimizer in plain PyTorch, and then with one line added.

Shampoo (Gupta, Koren and Singer, 2018) multiplies each block of a gradient, on both sides, by the
inverse fourth root of a matrix of its past products. The roots come from a stack of eigenproblems.
"""

import time

import torch

import tegula.torch

BLOCKS, SIDE, STEPS = 256, 64, 5


def inverse_root(a: torch.Tensor) -> torch.Tensor:
    w, v = torch.linalg.eigh(a)
    return v * w[:, None] ** -0.25 @ v.mT


def train() -> None:
    torch.manual_seed(0)
    x, y = torch.randn(2, BLOCKS, SIDE, SIDE, device="cuda")
    weights = torch.zeros_like(x, requires_grad=True)
    left = right = torch.eye(SIDE, device="cuda")
    start = 0.0
    for step in range(STEPS + 1):
        loss = (weights @ x - y).square().sum() / SIDE
        (gradient,) = torch.autograd.grad(loss, weights)
        left, right = left + gradient @ gradient.mT, right + gradient.mT @ gradient
        with torch.no_grad():
            weights -= 0.2 * inverse_root(left) @ gradient @ inverse_root(right)
        torch.cuda.synchronize()
        start = start if step else time.perf_counter()  # the first step loads the kernels
    print(f"{1e3 * (time.perf_counter() - start) / STEPS:8.1f} ms a step, loss {loss.item():.1f}")


if __name__ == "__main__":
    train()
    tegula.torch.enable()
    train()
