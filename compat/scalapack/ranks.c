#include "compat/scalapack/ranks.h"

#include "compat/lapack/libraries.h"

#include <tegula_mpi.h>

bool grid_of(int context, const void *caller, struct grid *grid)
{
    enum { COMMUNICATOR = 10 };
    typedef void inquiry(const int *, int *, int *, int *, int *);
    typedef void getter(const int *, const int *, MPI_Fint *);
    int row = -1, col = -1;
    MPI_Fint comm = 0;
    ((inquiry *)target_of("blacs_gridinfo_", caller).function)(&context, &grid->rows, &grid->cols,
                                                               &row, &col);
    if (grid->rows < 1 || row < 0 || col < 0)
        return false;
    ((getter *)target_of("blacs_get_", caller).function)(&context, &(int){COMMUNICATOR}, &comm);
    grid->comm = MPI_Comm_f2c(comm);
    grid->rank = row * grid->cols + col;
    return true;
}

static struct {
    bool is_joined;
    MPI_Comm comm;
    int key;
} present = {.key = MPI_KEYVAL_INVALID};

/* When BLACS frees the context's communicator, which all of its ranks do. */
static int leave(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    present.is_joined = false;
    tegula_mpi_finalize();
    return MPI_SUCCESS;
}

/* To leave other ranks, all of those must be here. */
const char *join(const struct grid *grid)
{
    int likeness = MPI_UNEQUAL, rank = -1;
    MPI_Comm_rank(grid->comm, &rank);
    if (present.is_joined)
        MPI_Comm_compare(present.comm, grid->comm, &likeness);
    if (!holds_everywhere(grid, rank == grid->rank))
        return "this BLACS numbers its ranks in another way";
    if (!holds_everywhere(grid, !present.is_joined || likeness != MPI_UNEQUAL))
        return "Tegula is in use on a context of other ranks";
    if (likeness == MPI_IDENT || likeness == MPI_CONGRUENT)
        return NULL;
    if (present.is_joined)
        MPI_Comm_delete_attr(present.comm, present.key);
    if (present.key == MPI_KEYVAL_INVALID)
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, leave, &present.key, NULL);
    if (tegula_mpi_init(grid->comm))
        return tegula_last_error();
    MPI_Comm_set_attr(present.comm = grid->comm, present.key, NULL);
    present.is_joined = true;
    return NULL;
}
