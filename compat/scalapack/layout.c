#include "compat/scalapack/layout.h"

#include <stdlib.h>
#include <sys/param.h>

struct place place_of(struct dealing d, int64_t index)
{
    const int64_t beyond = d.offset + index - d.first_block;
    if (beyond < 0)
        return (struct place){d.source, d.offset + index, d.first_block - d.offset};
    const int64_t block = 1 + beyond / d.block, within = beyond % d.block;
    return (struct place){(int)((d.source + block) % d.processes),
                          block / d.processes * d.block + within +
                              (block % d.processes ? 0 : d.first_block - d.block),
                          index + d.block - within};
}

int64_t count_held(struct dealing d, int process, int64_t end)
{
    int64_t count = 0;
    for (int64_t index = -d.offset; index < end; index = place_of(d, index).end)
        if (place_of(d, index).process == process)
            count += MIN(end, place_of(d, index).end) - index;
    return count;
}

bool holds_everywhere(const struct grid *grid, bool holds)
{
    int all = holds;
    return MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_LAND, grid->comm) == MPI_SUCCESS &&
           all;
}

/* One side of a move, with a process of its grid. */
struct party {
    struct dealing dealing;
    int process;
};

/* The indices below `count` that both hold, as the first keeps them, each `stride` bytes from the
 * last. `room` has two numbers for each index. It frees `part`. */
static MPI_Datatype shared_indices(int64_t count, struct party own, struct party other,
                                   MPI_Datatype part, int64_t stride, int *room)
{
    int runs = 0, *starts = room, *lengths = room + count;
    for (int64_t index = 0, end = 0; index < count; index = end) {
        const struct place here = place_of(own.dealing, index),
                           there = place_of(other.dealing, index);
        end = MIN(count, MIN(here.end, there.end));
        if (here.process != own.process || there.process != other.process)
            continue;
        if (runs == 0 || starts[runs - 1] + lengths[runs - 1] != here.local) {
            starts[runs] = (int)here.local;
            lengths[runs++] = 0;
        }
        lengths[runs - 1] += (int)(end - index);
    }
    MPI_Datatype spaced = MPI_DATATYPE_NULL, all = MPI_DATATYPE_NULL;
    MPI_Type_create_resized(part, 0, stride, &spaced);
    MPI_Type_indexed(runs, lengths, starts, spaced, &all);
    MPI_Type_free(&spaced);
    MPI_Type_free(&part);
    return all;
}

static struct party party_of(struct layout a, int rank, bool of_rows)
{
    return of_rows ? (struct party){a.rows, rank / a.cols.processes}
                   : (struct party){a.cols, rank % a.cols.processes};
}

/* The entries of `own` on this rank that the peer has of `other`. */
static MPI_Datatype shared_entries(int64_t m, int64_t n, int size, struct layout own, int rank,
                                   struct layout other, int peer, int *room)
{
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(size, MPI_BYTE, &type);
    type =
        shared_indices(m, party_of(own, rank, true), party_of(other, peer, true), type, size, room);
    type = shared_indices(n, party_of(own, rank, false), party_of(other, peer, false), type,
                          own.ld * size, room);
    MPI_Type_commit(&type);
    return type;
}

bool redistribute(const struct grid *grid, int64_t m, int64_t n, int size, struct layout from,
                  struct layout to)
{
    const size_t ranks = (size_t)grid->rows * (size_t)grid->cols;
    int *counts = calloc(2 * ranks + 2 * (size_t)MAX(m, n), sizeof *counts);
    MPI_Datatype *types = malloc(2 * ranks * sizeof(MPI_Datatype));
    bool has_moved = holds_everywhere(grid, counts && types);
    if (has_moved && counts && types) {
        int *zeros = counts + ranks, *room = zeros + ranks;
        for (size_t peer = 0; peer < ranks; peer++) {
            counts[peer] = 1;
            types[peer] = shared_entries(m, n, size, from, grid->rank, to, (int)peer, room);
            types[ranks + peer] = shared_entries(m, n, size, to, grid->rank, from, (int)peer, room);
        }
        has_moved = MPI_Alltoallw(from.data, counts, zeros, types, to.data, counts, zeros,
                                  types + ranks, grid->comm) == MPI_SUCCESS;
        for (size_t k = 0; k < 2 * ranks; k++)
            MPI_Type_free(&types[k]);
    }
    free(types);
    free(counts);
    return has_moved;
}
