/* Tegula across MPI ranks. It needs MPI_THREAD_MULTIPLE, which any start of MPI gives if
 * libtegula_mpi is linked before MPI's libraries.
 *
 * Every tile-level routine of tegula.h takes distributed matrices. Such a call is collective, as is
 * the wait for its sequence and each function here that does not say otherwise: all ranks make
 * them, in the same order and with the same arguments, from one thread at a time. All ranks then
 * get the same status. A tile-level call whose matrices are all NULL counts as collective too.
 *
 * Scalar results are valid on every rank. A local matrix or an array in a collective call stands
 * for a copy that all ranks hold: it must be the same on all, and is written on all. Tile functions
 * run on the rank that owns the tile. Destroying, viewing and acquiring a matrix are local, and so
 * is the whole array level. */
#ifndef TEGULA_MPI_H
#define TEGULA_MPI_H

#include <mpi.h>
#include <tegula.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Starts on a duplicate of `comm`, whose ranks are the ones meant below. Those on one node divide
 * its cores and GPUs. A runtime that is running is restarted for that, as by tegula_finalize. */
int tegula_mpi_init(MPI_Comm comm);
int tegula_mpi_init_fortran(MPI_Fint comm);

/* Ends that and stops the runtime. Distributed matrices can only be destroyed afterwards.
 * MPI_Finalize calls it if need be. */
int tegula_mpi_finalize(void);

/* ---- Distributed matrices
 *
 * The first six arguments are tegula_matrix_create's. Each rank stores only its own tiles. A matrix
 * that is created like one of these repeats its pattern of owners. */

/* Zeros, block-cyclic on a p x q grid of all ranks: tile (i, j) belongs to rank (i mod p) q + j mod
 * q. 0 for p or q is automatic. */
int tegula_mpi_matrix_create(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                             int64_t mb, int64_t nb, int p, int q);

/* Zeros, dealt out in proportion to each rank's speed, which the first such call measures. */
int tegula_mpi_matrix_create_weighted(tegula_matrix **A, tegula_precision precision, int64_t m,
                                      int64_t n, int64_t mb, int64_t nb);

/* Returns the rank that owns tile (i, j), counted from 0. It is asked once per tile, on every rank.
 */
typedef int tegula_mpi_owner_function(int64_t i, int64_t j, void *user);

/* Zeros, wherever `owner` says. mb and nb must be positive. */
int tegula_mpi_matrix_create_custom(tegula_matrix **A, tegula_precision precision, int64_t m,
                                    int64_t n, int64_t mb, int64_t nb,
                                    tegula_mpi_owner_function *owner, void *user);

/* How ranks are numbered on a grid, in the letters of BLACS's gridinit. */
typedef enum { TEGULA_MPI_ROW_MAJOR = 'R', TEGULA_MPI_COLUMN_MAJOR = 'C' } tegula_mpi_grid_order;

/* A matrix that lives in ScaLAPACK's local arrays `a`, with the nine integers of their descriptor.
 * If the blocks are small, it takes as much memory again for large tiles to compute on. */
int tegula_mpi_matrix_wrap(tegula_matrix **A, tegula_precision precision,
                           tegula_mpi_grid_order order, int p, int q, void *a,
                           const int *descriptor);

/* The rank that holds entry (row, col) of A, counted from 0; -1 if A is not distributed or has no
 * such entry. Local. */
int tegula_mpi_matrix_owner(const tegula_matrix *A, int64_t row, int64_t col);

/* A sparse matrix of n columns, to which each rank in turn gives its next `rows` rows, as for
 * tegula_sparse_from_csr. Each rank stores only those. Its products and solves are collective;
 * their vectors may be distributed in any way, or local. */
int tegula_mpi_sparse_from_csr(tegula_sparse **A, tegula_precision precision, int64_t rows,
                               int64_t n, tegula_index index, const void *starts, const void *cols,
                               const void *values);

/* tegula_copy_from_array and tegula_copy_to_array for an array on rank `root`. The others ignore a
 * and lda. */
int tegula_mpi_scatter(tegula_sequence *seq, int root, const void *a, int64_t lda,
                       tegula_matrix *A);
int tegula_mpi_gather(tegula_sequence *seq, int root, tegula_matrix *A, void *a, int64_t lda);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
