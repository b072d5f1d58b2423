#include "compat/scalapack/ranks.h"

#include "compat/lapack/libraries.h"

#include <stddef.h>
#include <tegula_mpi.h>

/* Tegula's messages have a thread of their own, which the program cannot know. So whatever it asks
 * of MPI, it gets all threads. */
EXPORT int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    (void)required;
    return PMPI_Init_thread(argc, argv, MPI_THREAD_MULTIPLE, provided);
}

EXPORT int MPI_Init(int *argc, char ***argv)
{
    return MPI_Init_thread(argc, argv, 0, &(int){0});
}

EXPORT void mpi_init_thread_(const int *required, int *provided, int *status)
{
    const int error = MPI_Init_thread(NULL, NULL, *required, provided);
    if (status) /* which Fortran 2008 may leave out */
        *status = error;
}

EXPORT void mpi_init_(int *status)
{
    mpi_init_thread_(&(int){0}, &(int){0}, status);
}

EXPORT __typeof__(mpi_init_thread_) mpi_init_thread_f08_ __attribute__((alias("mpi_init_thread_")));
EXPORT __typeof__(mpi_init_) mpi_init_f08_ __attribute__((alias("mpi_init_")));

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
