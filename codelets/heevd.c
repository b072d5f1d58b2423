/* heevd: the eigensystem of one Hermitian tile. At that size one stage is faster than two. */
#include "blas/library.h"
#include "blas/routines.h"
#include "codelets/codelet.h"
#include "codelets/spectral.h"

struct heevd {
    bool vectors;
};

static void run(const struct device *dev, const void *args, const struct block b[])
{
    enum { PER_ROW = 70, FOR_T = 65 * 64 }; /* what LAPACK needs to work in blocks */
    const struct block w = b[0], a = b[1];
    const struct routines *f = &tegula_blas[a.precision];
    const int64_t n = a.rows, size = 2 * n * n + PER_ROW * n + FOR_T;
    const struct block info = scratch(dev, INTEGER, 1, 1),
                       work = scratch(dev, a.precision, size, 1),
                       reals = scratch(dev, w.precision, is_complex(a.precision) ? size : 1, 1),
                       integers = scratch(dev, INTEGER, 3 + 5 * n, 1);
    const char *job = ((const struct heevd *)args)->vectors ? "V" : "N";
    if (!dev->worker->status && is_complex(a.precision))
        BLAS_CALL(f->heevd(job, "L", INT(n), a.data, INT(a.ld), w.data, work.data, INT(size),
                           reals.data, INT(size), (int *)integers.data, INT(integers.rows),
                           (int *)info.data, 1, 1));
    else if (!dev->worker->status)
        BLAS_CALL(f->syevd(job, "L", INT(n), a.data, INT(a.ld), w.data, work.data, INT(size),
                           (int *)integers.data, INT(integers.rows), (int *)info.data, 1, 1));
    blas_check_diagonal(dev, (struct diagonal_check){NOT_ZERO, info, 0, NULL});
    scratch_free(dev, integers);
    scratch_free(dev, reals);
    scratch_free(dev, work);
    scratch_free(dev, info);
}

static void run_cuda(const struct device *dev, const void *args, const struct block b[])
{
    struct batch_run run = {EIGENPAIRS, b[1].precision, IN_BLOCKS, 1,
                            .operand = {members_of(b[1]), [LIST] = members_of(b[0])}};
    if (((const struct heevd *)args)->vectors)
        run.operand[RESULT] = run.operand[GIVEN];
    dev->adapter->batch(dev, &run);
}

void task_heevd(struct graph *graph, bool vectors, struct view a, struct view w)
{
    static struct kernel kernel = {{.name = "heevd",
                                    .class = PANEL,
                                    .lane = URGENT,
                                    .failure = "the eigenvalues did not converge (info %lld)"},
                                   .run = run,
                                   .run_cuda = run_cuda,
                                   .converts = true};
    submit_task(graph,
                &(struct task){.kernel = &kernel,
                               ARGS(heevd, vectors),
                               .flops = volume(a.rows, a.rows, a.rows) * (vectors ? 14 : 4) / 3,
                               .serial_steps = 30 * (double)a.rows,
                               OPERANDS({w, WRITE}, {a, READ_WRITE})});
}
