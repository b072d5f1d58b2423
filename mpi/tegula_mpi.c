/* The entry points of libtegula_mpi. All but the first three only pass their arguments on. */
#include "tegula_mpi.h"

#include "api/bridge.h"
#include "mpi/transport.h"

#define LIBRARY (tegula_get_bridge())

static bool joined;

static int on_mpi_finalize(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    tegula_mpi_finalize();
    return MPI_SUCCESS;
}

static int check_mpi(void)
{
    int initialized = 0, finalized = 0, level = 0;
    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    if (!initialized || finalized)
        return LIBRARY->set_error(TEGULA_ERROR_STATE, "tegula_mpi_init: MPI is not initialized");
    MPI_Query_thread(&level);
    if (level < MPI_THREAD_MULTIPLE)
        return LIBRARY->set_error(TEGULA_ERROR_CLUSTER,
                                  "tegula_mpi_init: MPI lacks MPI_THREAD_MULTIPLE: ask "
                                  "MPI_Init_thread for it, or link Tegula before MPI");
    return joined ? LIBRARY->set_error(TEGULA_ERROR_STATE,
                                       "tegula_mpi_init: it has been called already")
                  : 0;
}

int tegula_mpi_init(MPI_Comm comm)
{
    static int key = MPI_KEYVAL_INVALID;
    int status = check_mpi(), between_groups = 0;
    if (status)
        return status;
    if (comm == MPI_COMM_NULL || MPI_Comm_test_inter(comm, &between_groups) || between_groups)
        return LIBRARY->set_error(
            -1, "tegula_mpi_init: argument 1: comm is null, or an intercommunicator");
    const struct transport *transport = transport_open(comm);
    if (!transport)
        return LIBRARY->set_error(TEGULA_ERROR_CLUSTER,
                                  "tegula_mpi_init: the communicator cannot be duplicated");
    if ((status = LIBRARY->join(transport))) {
        transport_close();
        return status;
    }
    if (key == MPI_KEYVAL_INVALID &&
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_mpi_finalize, &key, NULL) == 0)
        MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    joined = true;
    return 0;
}

int tegula_mpi_init_fortran(MPI_Fint comm)
{
    const int status = check_mpi();
    return status ? status
                  : tegula_mpi_init(MPI_Comm_f2c(comm) ? MPI_Comm_f2c(comm) : MPI_COMM_NULL);
}

int tegula_mpi_finalize(void)
{
    if (!joined)
        return 0;
    const int status = LIBRARY->leave();
    transport_close();
    joined = false;
    return status;
}

int tegula_mpi_matrix_create(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                             int64_t mb, int64_t nb, int p, int q)
{
    return LIBRARY->create(A, precision, m, n, mb, nb, p, q);
}

int tegula_mpi_matrix_create_weighted(tegula_matrix **A, tegula_precision precision, int64_t m,
                                      int64_t n, int64_t mb, int64_t nb)
{
    return LIBRARY->create_weighted(A, precision, m, n, mb, nb);
}

int tegula_mpi_matrix_create_custom(tegula_matrix **A, tegula_precision precision, int64_t m,
                                    int64_t n, int64_t mb, int64_t nb,
                                    tegula_mpi_owner_function *owner, void *user)
{
    return LIBRARY->create_custom(A, precision, m, n, mb, nb, owner, user);
}

int tegula_mpi_matrix_wrap(tegula_matrix **A, tegula_precision precision,
                           tegula_mpi_grid_order order, int p, int q, void *a,
                           const int *descriptor)
{
    return LIBRARY->wrap(A, precision, (int)order, p, q, a, descriptor);
}

int tegula_mpi_matrix_owner(const tegula_matrix *A, int64_t row, int64_t col)
{
    return LIBRARY->owner(A, row, col);
}

int tegula_mpi_scatter(tegula_sequence *seq, int root, const void *a, int64_t lda, tegula_matrix *A)
{
    return LIBRARY->scatter(seq, root, a, lda, A);
}

int tegula_mpi_gather(tegula_sequence *seq, int root, tegula_matrix *A, void *a, int64_t lda)
{
    return LIBRARY->gather(seq, root, A, a, lda);
}

int tegula_mpi_sparse_from_csr(tegula_sparse **A, tegula_precision precision, int64_t rows,
                               int64_t n, tegula_index index, const void *starts, const void *cols,
                               const void *values)
{
    return LIBRARY->sparse_from_csr(A, precision, rows, n, index, starts, cols, values);
}
