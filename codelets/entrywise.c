/* lacpy: a copy, entry by entry. */
#include "codelets/codelet.h"

static void run(const struct device *dev, const struct args *x, const struct block b[])
{
    blas_entrywise(dev, (struct entrywise){ENTRY_COPY, x->uplo, .in = b[0], .out = b[1],
                                           .row = x->row, .col = x->col});
}

void task_copy(tegula_sequence *seq, enum uplo uplo, int64_t row, int64_t col, struct view a,
               struct view b)
{
    static const struct kernel lacpy = {{.name = "lacpy", .class = STREAM}, run};
    submit_task(seq,
                &(struct task){.kernel = &lacpy,
                               .args = {.uplo = uplo, .row = row, .col = col},
                               .operands = {{a, READ}, {b, uplo == GENERAL ? WRITE : READ_WRITE}}});
}
