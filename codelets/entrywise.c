/* lacpy, laset, geadd and the other operations of entry_rules.h. */
#include "codelets/codelet.h"

struct application {
    struct entry_rule rule;
    bool has_input;
};

static void run(const struct device *dev, const void *args, const struct block b[])
{
    const struct application *x = args;
    blas_entrywise(dev, (struct entrywise){x->rule, x->has_input ? b[0] : (struct block){0},
                                           b[x->has_input], NULL});
}

// clang-format off
#define KERNEL(text) {{.name = (text), .class = STREAM, .lane = URGENT}, .run = run, .converts = true}
// clang-format on

static struct kernel *kernel_for(enum entry_operation operation)
{
    static struct kernel lacpy = KERNEL("lacpy"), geadd = KERNEL("geadd"), laset = KERNEL("laset"),
                         random = KERNEL("random"), lascal = KERNEL("lascal");
    return operation < ENTRY_ADD       ? &lacpy
           : operation == ENTRY_ADD    ? &geadd
           : operation == ENTRY_SET    ? &laset
           : operation == ENTRY_RANDOM ? &random
                                       : &lascal;
}

/* Whether every entry gets a value that does not depend on its old one. */
static bool overwrites(const struct entry_rule *rule, struct view b)
{
    const struct region *r = &rule->region;
    const enum entry_operation op = rule->operation;
    const bool ignores_old = op == ENTRY_ADD ? rule->beta.re == 0 && rule->beta.im == 0
                                             : op <= ENTRY_ALTERNATING || op >= ENTRY_UNIT_VECTOR;
    const bool crosses_diagonal = r->row < r->col + b.cols && r->col < r->row + b.rows;
    return ignores_old && is_in_region(r, b.rows - 1, 0) && is_in_region(r, 0, b.cols - 1) &&
           !(crosses_diagonal && r->diagonal == WITHOUT_DIAGONAL);
}

void task_entrywise(struct graph *graph, struct entry_rule rule, struct view a, struct view b)
{
    const bool has_input = a.storage;
    const struct operand operands[] = {{a, READ}, {b, overwrites(&rule, b) ? WRITE : READ_WRITE}};
    submit_task(graph, &(struct task){.kernel = kernel_for(rule.operation),
                                      ARGS(application, rule, has_input),
                                      .operands = operands + !has_input,
                                      .operand_count = 1 + has_input,
                                      .step = b.col});
}
