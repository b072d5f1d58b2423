#include "cli/ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <tegula_mpi.h>
#include <unistd.h>

static int count = 1, mine;

static bool is_one_of_several(void)
{
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"};
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
        const char *text = getenv(sizes[s]);
        if (text)
            return strtol(text, NULL, 10) > 1;
    }
    const char *tasks = getenv("SLURM_STEP_NUM_TASKS");
    return getenv("PMIX_RANK") && tasks && strtol(tasks, NULL, 10) > 1;
}

void ranks_start(void)
{
    int level = 0;
    if (!is_one_of_several())
        return;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    MPI_Comm_rank(MPI_COMM_WORLD, &mine);
    if (mine > 0)
        fall_silent();
}

int ranks_count(void)
{
    return count;
}

int ranks_mine(void)
{
    return mine;
}

int ranks_join(void)
{
    return count > 1 ? complain_of_library(tegula_mpi_init(MPI_COMM_WORLD)) : SUCCESS;
}

int ranks_leave(void)
{
    return complain_of_library(tegula_mpi_finalize());
}

/* Rank 0 may be reading a file for minutes, so the others do not spin. */
static void doze_until_done(MPI_Request request)
{
    for (int done = 0;
         MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
        usleep(100);
}

enum { LONGEST_MESSAGE = 1 << 27 };

static int piece_of(size_t left)
{
    return (int)(left < LONGEST_MESSAGE ? left : LONGEST_MESSAGE);
}

void ranks_broadcast(void *bytes, size_t size)
{
    for (size_t done = 0; done < size && count > 1; done += LONGEST_MESSAGE) {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Ibcast((char *)bytes + done, piece_of(size - done), MPI_BYTE, 0, MPI_COMM_WORLD,
                   &request);
        doze_until_done(request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static void (*service)(void);

void ranks_serve_with(void (*serve)(void))
{
    service = serve;
}

void ranks_summon(void)
{
    ranks_broadcast(&(bool){true}, sizeof(bool));
}

void ranks_share(void *bytes, size_t size)
{
    bool is_summoned = false;
    for (ranks_broadcast(&is_summoned, sizeof is_summoned); is_summoned;
         ranks_broadcast(&is_summoned, sizeof is_summoned))
        service();
    ranks_broadcast(bytes, size);
}

void ranks_hand_over(int from, int to, void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += LONGEST_MESSAGE) {
        if (mine == from)
            MPI_Send((char *)bytes + done, piece_of(size - done), MPI_BYTE, to, 0, MPI_COMM_WORLD);
        else
            MPI_Recv((char *)bytes + done, piece_of(size - done), MPI_BYTE, from, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
}

void ranks_combine(double values[], int64_t length, bool takes_largest)
{
    for (int64_t done = 0; done < length && count > 1; done += LONGEST_MESSAGE)
        MPI_Allreduce(MPI_IN_PLACE, values + done, piece_of((size_t)(length - done)), MPI_DOUBLE,
                      takes_largest ? MPI_MAX : MPI_SUM, MPI_COMM_WORLD);
}

static int64_t combine(int64_t value, MPI_Op operation)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (count > 1) {
        MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, operation, MPI_COMM_WORLD, &request);
        doze_until_done(request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    return value;
}

int64_t ranks_sum(int64_t value)
{
    return combine(value, MPI_SUM);
}

int64_t ranks_largest(int64_t value)
{
    return combine(value, MPI_MAX);
}

int ranks_create(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                 struct grid grid)
{
    return grid.weighted ? tegula_mpi_matrix_create_weighted(A, precision, m, n, 0, 0)
                         : tegula_mpi_matrix_create(A, precision, m, n, 0, 0, grid.p, grid.q);
}

int ranks_scatter(int root, const void *a, int64_t lda, tegula_matrix *A)
{
    return tegula_mpi_scatter(NULL, root, a, lda, A);
}

int ranks_gather(int root, tegula_matrix *A, void *a, int64_t lda)
{
    return tegula_mpi_gather(NULL, root, A, a, lda);
}

int ranks_create_sparse(tegula_sparse **A, tegula_precision precision, int64_t rows, int64_t n,
                        tegula_index index, const void *starts, const void *cols,
                        const void *values)
{
    return (count > 1 ? tegula_mpi_sparse_from_csr
                      : tegula_sparse_from_csr)(A, precision, rows, n, index, starts, cols, values);
}

int ranks_finish(int status)
{
    status = (int)ranks_largest(status);
    if (count > 1)
        MPI_Finalize();
    return status;
}
