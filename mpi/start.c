/* MPI's own start, through its profiling interface. Tegula's messages have a thread of their own,
 * which a program need not know. So whatever it asks of MPI, it gets all threads. */
#include <mpi.h>
#include <stddef.h>

#define EXPORT __attribute__((visibility("default")))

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
