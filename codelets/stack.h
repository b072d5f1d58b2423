/* Operands that are a column of tiles: a block and those below it. Rows count from the top. */
#ifndef TEGULA_CODELETS_STACK_H
#define TEGULA_CODELETS_STACK_H

#include "codelets/blas.h"

int64_t stack_rows(struct block stack);

/* The block that begins at row `start`, and ends at `end` or with its tile. */
struct block stack_block(struct block stack, int64_t start, int64_t end);

/* Copy `uplo` of a plain block from, or to, as many rows at the top of a stack. The second does
 * nothing if `unless` is a flag that is set. */
void stack_gather(const struct device *dev, enum uplo uplo, struct block stack, struct block to);
void stack_scatter(const struct device *dev, enum uplo uplo, struct block from, struct block stack,
                   int *unless);

/* The stack as one plain block: itself if it is one, or else a copy, which stack_close puts back
 * and stack_drop does not. */
struct block stack_open(const struct device *dev, struct block stack);
void stack_drop(const struct device *dev, struct block opened, struct block stack);
void stack_close(const struct device *dev, struct block opened, struct block stack);

/* Over rows `start` to `end` of two stacks: W = V^H C + beta W, and C -= V W. */
void stack_inner_product(const struct device *dev, struct block v, struct block c, int64_t start,
                         int64_t end, double beta, struct block w);
void stack_subtract_product(const struct device *dev, struct block v, struct block w, int64_t start,
                            int64_t end, struct block c);

/* The rows at the top of the stack -= W */
void stack_subtract(const struct device *dev, struct block w, struct block stack);

#endif
