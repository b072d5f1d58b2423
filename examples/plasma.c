/* A program for PLASMA 2.8, which knows nothing of Tegula. It solves A X = B in tile layout.
 *
 *     cc plasma.c $(pkg-config --cflags --libs tegula_plasma) && ./a.out [N [NB]] */
#include <plasma.h>
#include <stdio.h>
#include <stdlib.h>

static PLASMA_desc *in_tiles(int m, int n, int nb)
{
    PLASMA_desc *A = NULL;
    double *mat = calloc((size_t)m * n, sizeof *mat);
    if (!mat || PLASMA_Desc_Create(&A, mat, PlasmaRealDouble, nb, nb, nb * nb, m, n, 0, 0, m, n)) {
        fprintf(stderr, "cannot make a matrix of %d x %d in tiles of %d\n", m, n, nb);
        exit(1);
    }
    return A;
}

static void release(PLASMA_desc *A)
{
    free(A->mat);
    PLASMA_Desc_Destroy(&A);
}

int main(int argc, char **argv)
{
    const int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1000,
              nb = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 256;
    PLASMA_sequence *sequence = NULL;
    PLASMA_request request = PLASMA_REQUEST_INITIALIZER;
    double error = 1;
    PLASMA_Enable(PLASMA_ERRORS);
    if (PLASMA_Init(0) || PLASMA_Sequence_Create(&sequence))
        return 1;
    PLASMA_desc *A = in_tiles(n, n, nb), *L = in_tiles(n, n, nb), *B = in_tiles(n, 4, nb),
                *X = in_tiles(n, 4, nb);

    PLASMA_dplgsy_Tile_Async(n, A, 1, sequence, &request);
    PLASMA_dplrnt_Tile_Async(B, 2, sequence, &request);
    PLASMA_dlacpy_Tile_Async(PlasmaLower, A, L, sequence, &request);
    PLASMA_dlacpy_Tile_Async(PlasmaUpperLower, B, X, sequence, &request);
    PLASMA_dposv_Tile_Async(PlasmaLower, L, X, sequence, &request);
    PLASMA_dsymm_Tile_Async(PlasmaLeft, PlasmaLower, -1, A, X, 1, B, sequence, &request);
    PLASMA_dlange_Tile_Async(PlasmaMaxNorm, B, &error, sequence, &request);
    PLASMA_Sequence_Wait(sequence);

    const int status = sequence->status;
    printf("status %d, largest residual %.1e\n", status, error);
    PLASMA_Sequence_Destroy(sequence);
    release(A);
    release(L);
    release(B);
    release(X);
    PLASMA_Finalize();
    return status || !(error < 1e-12);
}
