/* The sparse solvers' operations on a GPU. */
#include "codelets/blas.h"
#include "codelets/cuda/fronts.h"
#include "codelets/cuda/handles.h"
#include "codelets/cuda/kernels.h"
#include "codelets/cuda/operations.h"
#include "codelets/fronts/products.h"

/* So many columns at a time keep a launch's blocks countable. */
enum { MOST_COLUMNS = 1024 };

static void multiply_all_rows(const struct device *dev, const struct sparse_product *product)
{
    const struct sparse_shape *shape = &product->a.shape;
    const struct block carries = shape->sliced ? (struct block){0}
                                               : scratch(dev, product->y.precision,
                                                         count_chunks(shape->rows, shape->entries),
                                                         min64(product->y.cols, MOST_COLUMNS));
    for (int64_t j = 0; j < product->y.cols && !dev->worker->status; j += MOST_COLUMNS) {
        const int64_t end = min64(j + MOST_COLUMNS, product->y.cols);
        struct sparse_product some = *product;
        some.x = col_part(some.x, j, end);
        some.ghosts = col_part(some.ghosts, j, end);
        some.y = col_part(some.y, j, end);
        LAUNCH(dev, "spmv", spmv, launches_early(dev), &some, carries.data);
    }
    scratch_free(dev, carries);
}

/* Products are cut into rows only for cores, so a GPU seldom gets a part. */
void cuda_spmv(const struct device *dev, const struct sparse_product *product)
{
    if (product->y.rows == product->a.shape.rows) {
        multiply_all_rows(dev, product);
        return;
    }
    struct sparse_product all = *product;
    all.y = scratch(dev, all.y.precision, all.a.shape.rows, all.y.cols);
    all.beta = number(0, 0);
    multiply_all_rows(dev, &all);
    blas_entrywise(
        dev, (struct entrywise){{ENTRY_ADD, {.uplo = GENERAL}, number(1, 0), product->beta, 0},
                                row_part(all.y, product->first, product->first + product->y.rows),
                                product->y,
                                NULL});
    scratch_free(dev, all.y);
}

void cuda_sptrsv(const struct device *dev, const struct sparse_solve *solve)
{
    const struct block counters = scratch(dev, solve->x.precision, 2 * (solve->x.rows + 1), 1);
    blas_set(dev, GENERAL, 0, 0, counters);
    LAUNCH(dev, "sptrsv", sptrsv, solve, counters.data);
    scratch_free(dev, counters);
}

void cuda_copy_indexed(const struct device *dev, const struct indexed_copy *copy)
{
    LAUNCH(dev, "an indexed copy", copy_indexed, copy);
}

static void launch_pass(const struct device *dev, const struct vector_pass *pass)
{
    LAUNCH(dev, "a pass over vectors", vector_pass, gpu_of(dev)->multiprocessors,
           launches_early(dev), pass);
}

/* CSR's rows do not keep to threads, so its product comes first, and is read back. */
void cuda_vector_pass(const struct device *dev, const struct vector_pass *pass)
{
    if (!pass->product.a.index || pass->product.a.shape.sliced) {
        launch_pass(dev, pass);
        return;
    }
    struct vector_pass rest = *pass;
    rest.product.a.index = NULL;
    rest.program.code[0] =
        (struct instruction){LOAD, pass->program.code[0].column, 1, NO_COEFFICIENT, 1};
    cuda_spmv(dev, &pass->product);
    if (rest.program.length > 1 && !dev->worker->status)
        launch_pass(dev, &rest);
}

void cuda_scalar_work(const struct device *dev, const struct scalar_work *work)
{
    LAUNCH(dev, "a scalar step", scalar_work, work);
}

void cuda_fronts(const struct device *dev, const struct front_work *work)
{
    struct front_work own = *work;
    const bool needs_room = work->task.step == ELIMINATE;
    if (needs_room)
        own.on[OF_OTHERS] =
            scratch(dev, work->on[OF_PANELS].precision, work->task.group.inner_entries, 1);
    LAUNCH(dev, "the work on fronts", fronts, &own, gpu_of(dev)->shared_bytes);
    if (needs_room)
        scratch_free(dev, own.on[OF_OTHERS]);
}

/* The kernel reads the factors once for each column. */
void cuda_front_sweep(const struct device *dev, const struct front_sweep *sweep)
{
    enum { FEW_COLUMNS = 8 };
    const int64_t columns = sweep->work.task.columns,
                  fronts = sweep->groups[sweep->route.groups - 1].fronts->end -
                           sweep->groups[0].fronts->start;
    if (columns > FEW_COLUMNS) {
        sweep_group_by_group(dev, sweep);
        return;
    }
    const struct block zeros = scratch(dev, FLOAT, words_of_mail(sweep) + 1 + fronts * columns, 1);
    blas_set(dev, GENERAL, 0, 0, zeros);
    LAUNCH(dev, "a solve with fronts", front_sweep, sweep, zeros.data);
    scratch_free(dev, zeros);
}
