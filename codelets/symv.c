/* symv: a tile of a symmetric or Hermitian matrix, and its mirror image, times a vector. */
#include "codelets/codelet.h"

struct symv {
    bool hermitian;
    enum uplo uplo; /* GENERAL off the diagonal */
    double complex alpha;
};

static void run(const struct device *dev, const void *args, const struct block b[])
{
    const struct symv *x = args;
    dev->adapter->symv(
        dev, &(struct two_sided){
                 x->hermitian, x->uplo, number_of(x->alpha), b[0], {b[1], b[2]}, {b[4], b[3]}});
}

void task_symv(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
               struct view a, struct span i, struct span j, struct view x, struct view y)
{
    static struct kernel symv = {{.name = "symv", .class = UPDATE, .lane = BULK}, .run = run};
    submit_task(
        graph,
        &(struct task){.kernel = &symv,
                       ARGS(symv, hermitian, i.start == j.start ? uplo : GENERAL, alpha),
                       .flops = 4 * volume(length_of(i), length_of(j), 1),
                       .step = j.start,
                       OPERANDS({at(a, i, j), READ}, {rows_at(x, j), READ}, {rows_at(x, i), READ},
                                {rows_at(y, j), READ_WRITE}, {rows_at(y, i), READ_WRITE})});
}
