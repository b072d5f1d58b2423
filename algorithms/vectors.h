/* A matrix as its columns, its rows or its diagonal. D and the results are columns. */
#ifndef TEGULA_ALGORITHMS_VECTORS_H
#define TEGULA_ALGORITHMS_VECTORS_H

#include "algorithms/norms.h"

/* x^H y for each pair of columns. `results` has their real parts in one row, and the imaginary in
 * the next. */
void dot_columns(struct graph *graph, struct view x, struct view y, struct view results);

/* Each as a vector, so the infinity norm is its largest modulus. */
void column_norms(struct graph *graph, enum norm which, struct view a, struct view results);

void swap(struct graph *graph, struct view a, struct view b);
void get_diagonal(struct graph *graph, struct view a, struct view d);
void set_diagonal(struct graph *graph, struct view d, struct view a);

#endif
