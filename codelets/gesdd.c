/* gesdd: the SVD of one square tile by LAPACK's one stage, which is the faster on cores at that
 * size. A GPU is faster in two stages, so the planner gives it none. */
#include "blas/library.h"
#include "blas/routines.h"
#include "codelets/codelet.h"

static void run(const struct device *dev, const void *args, const struct block b[])
{
    enum { PER_ROW = 200 }; /* what LAPACK needs to work in blocks */
    const bool vectors = *(const bool *)args;
    const struct block a = b[0], s = b[vectors ? 3 : 1], u = vectors ? b[1] : a,
                       vt = vectors ? b[2] : a;
    const int64_t n = a.rows, size = (vectors ? 5 * n + PER_ROW : PER_ROW) * n;
    const bool has_reals = is_complex(a.precision);
    const struct block work = scratch(dev, a.precision, size, 1),
                       integers = scratch(dev, INTEGER, 8 * n, 1),
                       reals = has_reals ? scratch(dev, s.precision, size, 1) : (struct block){0};
    int info = 0;
    const struct routines *f = &tegula_blas[a.precision];
    const char *job = vectors ? "S" : "N";
    if (!dev->worker->status && has_reals)
        BLAS_CALL(f->complex_gesdd(job, INT(n), INT(n), a.data, INT(a.ld), s.data, u.data,
                                   INT(u.ld), vt.data, INT(vt.ld), work.data, INT(size), reals.data,
                                   integers.data, &info, 1));
    else if (!dev->worker->status)
        BLAS_CALL(f->real_gesdd(job, INT(n), INT(n), a.data, INT(a.ld), s.data, u.data, INT(u.ld),
                                vt.data, INT(vt.ld), work.data, INT(size), integers.data, &info,
                                1));
    *dev->worker->info = info;
    scratch_free(dev, reals);
    scratch_free(dev, integers);
    scratch_free(dev, work);
}

void task_gesdd(struct graph *graph, struct view a, struct view s, struct view u, struct view vt)
{
    static struct kernel kernel = {{.name = "gesdd",
                                    .class = HOST_ONLY,
                                    .failure = "the singular values did not converge (info %lld)"},
                                   .run = run,
                                   .converts = true};
    const struct operand all[] = {{a, READ_WRITE}, {u, WRITE}, {vt, WRITE}, {s, WRITE}},
                         values[] = {all[0], all[3]};
    const bool vectors = u.storage;
    submit_task(graph,
                &(struct task){.kernel = &kernel,
                               .args = &vectors,
                               .args_size = sizeof vectors,
                               .flops = volume(a.rows, a.rows, a.rows) * (vectors ? 26 : 8) / 3,
                               .operands = vectors ? all : values,
                               .operand_count = vectors ? 4 : 2});
}
