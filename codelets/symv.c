/* symv: a tile of a symmetric or Hermitian matrix, and its mirror image, times a vector. */
#include "codelets/codelet.h"

static void run(const struct device *dev, const struct args *x, const struct block b[])
{
    dev->adapter->symv(
        dev, &(struct two_sided){
                 x->variant, x->uplo, number_of(x->alpha), b[0], {b[1], b[2]}, {b[4], b[3]}});
}

void task_symv(tegula_sequence *seq, bool hermitian, enum uplo uplo, double complex alpha,
               struct view a, struct span i, struct span j, struct view x, struct view y)
{
    static const struct kernel symv = {{.name = "symv", .class = UPDATE}, run};
    submit_task(seq, &(struct task){.kernel = &symv,
                                    .args = {.variant = hermitian,
                                             .uplo = i.start == j.start ? uplo : GENERAL,
                                             .alpha = alpha},
                                    .flops = 4 * volume(length_of(i), length_of(j), 1),
                                    .step = j.start,
                                    .operands = {{at(a, i, j), READ},
                                                 {rows_at(x, j), READ},
                                                 {rows_at(x, i), READ},
                                                 {rows_at(y, j), READ_WRITE},
                                                 {rows_at(y, i), READ_WRITE}}});
}
