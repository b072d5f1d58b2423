/* The Schur form's operations on a GPU. */
#include "codelets/cuda/schur_kernels.h"

#include "codelets/blas.h"
#include "codelets/cuda/handles.h"
#include "codelets/cuda/operations.h"

void cuda_hessenberg(const struct device *dev, const struct hessenberg_panel *panel)
{
    const int blocks = gpu_of(dev)->multiprocessors;
    const int64_t words = (int64_t)blocks * HESSENBERG_WORDS;
    const struct block memory = scratch(dev, DOUBLE, 2 * round_up(panel->a.rows, 4) + words, 1);
    LAUNCH(dev, "a Hessenberg panel", hessenberg, panel, blocks, memory.data);
    scratch_free(dev, memory);
}

void cuda_bulges(const struct device *dev, const struct bulges *bulges, struct block h,
                 struct block u)
{
    const int64_t bytes = bytes_for_chain(bulges, is_complex(h.precision));
    const struct block memory = bytes <= gpu_of(dev)->shared_bytes
                                    ? (struct block){0}
                                    : scratch(dev, DOUBLE, bytes / entry_size(DOUBLE), MOST_CHAINS);
    LAUNCH(dev, "a sweep", bulges, bulges, h, u, memory.data, gpu_of(dev)->shared_bytes);
    scratch_free(dev, memory);
}

void cuda_transform(const struct device *dev, const struct transformation *given, struct block u,
                    struct block c)
{
    if (u.rows > LARGEST_TRANSFORMATION || bytes_for_transformation(u) > gpu_of(dev)->shared_bytes)
        blas_transform(dev, given, u, c);
    else
        LAUNCH(dev, "a window's transformation", transform, given, u, c,
               gpu_of(dev)->multiprocessors, gpu_of(dev)->shared_bytes);
}

void cuda_schur_step(const struct device *dev, const struct schur_step *step)
{
    LAUNCH(dev, "a solve with a Schur form", schur_step, step,
           step->operation == SYLVESTER ? dev->worker->info : NULL);
}

void cuda_taylor_sums(const struct device *dev, const struct taylor_sums *sums)
{
    LAUNCH(dev, "the sums of powers", taylor_sums, sums);
}
