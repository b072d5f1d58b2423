#include "codelets/stack.h"

int64_t stack_rows(struct block stack)
{
    int64_t rows = 0;
    for (const struct block *b = &stack; b; b = b->below)
        rows += b->rows;
    return rows;
}

struct block stack_block(struct block stack, int64_t start, int64_t end)
{
    while (start >= stack.rows && stack.below) {
        start -= stack.rows;
        end -= stack.rows;
        stack = *stack.below;
    }
    return row_part(stack, start, min64(end, stack.rows));
}

/* Applies a rule from the plain block to the stack, or the other way. */
static void for_each_block(const struct device *dev, struct entrywise e, struct block plain,
                           struct block stack, bool into_stack)
{
    int64_t *row = &e.rule.region.row;
    for (const struct block *b = &stack; b && *row < plain.rows; *row += b->rows, b = b->below) {
        const int64_t rows = min64(b->rows, plain.rows - *row);
        *(into_stack ? &e.in : &e.out) = row_part(plain, *row, *row + rows);
        *(into_stack ? &e.out : &e.in) = part(*b, 0, 0, rows, plain.cols);
        blas_entrywise(dev, e);
    }
}

void stack_gather(const struct device *dev, enum uplo uplo, struct block stack, struct block to)
{
    for_each_block(dev, (struct entrywise){.rule = {ENTRY_COPY, .region.uplo = uplo}}, to, stack,
                   false);
}

void stack_scatter(const struct device *dev, enum uplo uplo, struct block from, struct block stack,
                   int *unless)
{
    for_each_block(dev,
                   (struct entrywise){.rule = {ENTRY_COPY, .region.uplo = uplo}, .flag = unless},
                   from, stack, true);
}

void stack_subtract(const struct device *dev, struct block w, struct block stack)
{
    for_each_block(dev,
                   (struct entrywise){
                       .rule = {ENTRY_ADD, .region.uplo = GENERAL, .alpha.re = -1, .beta.re = 1}},
                   w, stack, true);
}

struct block stack_open(const struct device *dev, struct block stack)
{
    if (!stack.below && !stack.transposed && !stack.conjugated)
        return stack;
    const struct block copy = scratch(dev, stack.precision, stack_rows(stack), stack.cols);
    stack_gather(dev, GENERAL, stack, copy);
    return copy;
}

void stack_drop(const struct device *dev, struct block opened, struct block stack)
{
    if (opened.data != stack.data)
        scratch_free(dev, opened);
}

void stack_close(const struct device *dev, struct block opened, struct block stack)
{
    if (opened.data != stack.data)
        stack_scatter(dev, GENERAL, opened, stack, NULL);
    stack_drop(dev, opened, stack);
}

/* The next rows that are one block in both stacks. Returns where they end. */
static int64_t common_blocks(struct block *v, struct block *c, int64_t start, int64_t end)
{
    end = start + stack_block(*v, start, end).rows;
    *c = stack_block(*c, start, end);
    *v = stack_block(*v, start, start + c->rows);
    return start + c->rows;
}

void stack_inner_product(const struct device *dev, struct block v, struct block c, int64_t start,
                         int64_t end, double beta, struct block w)
{
    for (int64_t row = start; row < end; beta = 1) {
        struct block v_part = v, c_part = c;
        row = common_blocks(&v_part, &c_part, row, end);
        blas_gemm(dev, 1, adjoined(col_part(v_part, 0, w.rows)), c_part, beta, w);
    }
}

void stack_subtract_product(const struct device *dev, struct block v, struct block w, int64_t start,
                            int64_t end, struct block c)
{
    for (int64_t row = start; row < end;) {
        struct block v_part = v, c_part = c;
        row = common_blocks(&v_part, &c_part, row, end);
        blas_gemm(dev, -1, col_part(v_part, 0, w.rows), w, 1, c_part);
    }
}
