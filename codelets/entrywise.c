/* lacpy, laset, geadd and the other operations of entrywise.h. */
#include "codelets/codelet.h"

static void run(const struct device *dev, const struct args *x, const struct block b[])
{
    const bool has_input = x->variant;
    blas_entrywise(
        dev, (struct entrywise){x->rule, has_input ? b[0] : (struct block){0}, b[has_input], NULL});
}

static const struct kernel *kernel_for(enum entry_operation operation)
{
    static const struct kernel lacpy = {{.name = "lacpy", .class = STREAM}, run},
                               geadd = {{.name = "geadd", .class = STREAM}, run},
                               laset = {{.name = "laset", .class = STREAM}, run},
                               random = {{.name = "random", .class = STREAM}, run},
                               lascal = {{.name = "lascal", .class = STREAM}, run};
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

void task_entrywise(tegula_sequence *seq, struct entry_rule rule, struct view a, struct view b)
{
    struct task task = {.kernel = kernel_for(rule.operation),
                        .args = {.variant = a.storage != NULL, .rule = rule},
                        .step = b.col,
                        .operands = {{a, READ}}};
    task.operands[a.storage != NULL] =
        (struct operand){b, overwrites(&rule, b) ? WRITE : READ_WRITE};
    submit_task(seq, &task);
}
