/* Block-cyclic matrices, and the move from one layout to another. */
#ifndef TEGULA_COMPAT_SCALAPACK_LAYOUT_H
#define TEGULA_COMPAT_SCALAPACK_LAYOUT_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

/* The ranks of `comm` go along its rows. */
struct grid {
    MPI_Comm comm;
    int rows, cols, rank;
};

/* How a matrix's rows, or its columns, are dealt out. Index 0 is number `offset` of the whole. */
struct dealing {
    int64_t offset, first_block, block;
    int source, processes;
};

struct layout {
    char *data;
    int64_t ld;
    struct dealing rows, cols;
};

/* The process that holds an index, its place there, and the index with which its block ends. */
struct place {
    int process;
    int64_t local, end;
};

struct place place_of(struct dealing d, int64_t index);

/* How many of the indices before `end` the process holds, those before the offset included. */
int64_t count_held(struct dealing d, int process, int64_t end);

/* Copies m x n entries of that size. It is collective, and needs no memory for them. False on all
 * ranks, with nothing copied, if one has no memory at all. */
bool redistribute(const struct grid *grid, int64_t m, int64_t n, int size, struct layout from,
                  struct layout to);

/* Collective. */
bool holds_everywhere(const struct grid *grid, bool holds);

#endif
