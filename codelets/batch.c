/* A factorization, a solve or a product for each member in a run of a batch. */
#include "codelets/codelet.h"

struct batched {
    struct batch_run run;
    int operand_of[ROLES]; /* or -1 */
};

/* A member is a column of its operand, and one that all share is its only column. */
static void run(const struct device *dev, const void *args, const struct block b[])
{
    const struct batched *x = args;
    struct batch_run run = x->run;
    for (int role = 0; role < ROLES; role++) {
        const struct block *members = x->operand_of[role] < 0 ? NULL : &b[x->operand_of[role]];
        run.operand[role].data = members ? members->data : NULL;
        run.operand[role].next = members && members->cols > 1 ? members->ld : 0;
    }
    dev->adapter->batch(dev, &run);
}

// clang-format off
#define KERNEL(text) {{.name = (text), .class = BATCHED, .lane = BULK, .finishes_anyway = true, \
    .failure = "at least %lld of the members has failed: each has its status in info"}, .run = run, .converts = true}
// clang-format on

void task_batch(struct graph *graph, const struct batch_run *members, double flops,
                const struct view views[ROLES], const enum access accesses[ROLES])
{
    static struct kernel kernels[] = {
        [BY_CHOLESKY] = KERNEL("potrf_batch"),    [BY_LU] = KERNEL("getrf_batch"),
        [BY_SUBSTITUTION] = KERNEL("trsm_batch"), [BY_QR] = KERNEL("geqrf_batch"),
        [EIGENPAIRS] = KERNEL("heevd_batch"),     [SINGULAR_TRIPLETS] = KERNEL("gesdd_batch"),
        [SCHUR_FORMS] = KERNEL("geev_batch"),     [EXPONENTIALS] = KERNEL("expm_batch"),
        [PRODUCTS] = KERNEL("gemm_batch")};
    struct batched args = {.run = *members};
    struct operand operands[ROLES];
    int count = 0;
    for (int role = ROLES - 1; role >= 0; role--) { /* so that the last has the precision */
        int k = 0;
        while (k < count && operands[k].view.storage != views[role].storage)
            k++;
        args.operand_of[role] = views[role].storage ? k : -1;
        if (views[role].storage && k == count)
            operands[count++] = (struct operand){views[role], accesses[role]};
    }
    submit_task(graph, &(struct task){.kernel = &kernels[members->method],
                                      .args = &args,
                                      .args_size = sizeof args,
                                      .flops = flops,
                                      .operands = operands,
                                      .operand_count = count});
}
