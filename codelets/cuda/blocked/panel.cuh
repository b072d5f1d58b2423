/* One block of threads factors a panel of 32 columns, a group of a few at a time. A group first
 * receives all the panel's earlier steps, and then takes its own in registers, with one barrier
 * each. */
#ifndef TEGULA_CODELETS_CUDA_BLOCKED_PANEL_CUH
#define TEGULA_CODELETS_CUDA_BLOCKED_PANEL_CUH

#include "codelets/cuda/blocked/strip.cuh"

constexpr int OWN_ROWS = 4, PANEL_THREADS = BLOCKED_ROWS / OWN_ROWS,
              PANEL_WARPS = PANEL_THREADS / WARP;

inline int threads_for_panel(int rows)
{
    return padded(rows / OWN_ROWS);
}

#define FOR_OWN_ROWS(r) _Pragma("unroll") for (int r = 0; r < OWN_ROWS; r++)
#define FOR_GROUP(j) _Pragma("unroll") for (int j = 0; j < Group<T>::WIDTH; j++)

__device__ inline int own_row(int r)
{
    return own_thread() + r * all_threads();
}

/* A thread's rows of a group. Each step moves them one place to the left, so the column at hand is
 * always the first, and one piece of code serves all steps. */
template <typename T> struct Group {
    static constexpr int WIDTH = sizeof(T) > 8 ? 4 : 8;
    T at[OWN_ROWS][WIDTH];

    __device__ Group(Columns<T> a, int rows)
    {
        FOR_OWN_ROWS(r)
            FOR_GROUP(j)
                at[r][j] = own_row(r) < rows ? a(own_row(r), j) : T();
    }

    /* Subtracts the product of panel(i, k) and top(k, j). */
    template <typename Panel, typename Upper>
    __device__ void catch_up(int rows, int terms, Panel panel, Upper top)
    {
        constexpr int AHEAD = sizeof(T) > 8 ? 2 : 4;
#pragma unroll 1
        for (int first = 0; first < terms; first += AHEAD) {
            T factors[AHEAD][OWN_ROWS];
#pragma unroll
            for (int k = 0; k < AHEAD; k++)
                FOR_OWN_ROWS(r)
                    factors[k][r] = own_row(r) < rows ? panel(own_row(r), first + k) : T();
#pragma unroll
            for (int k = 0; k < AHEAD; k++)
                FOR_GROUP(j) {
                    const T z = top(first + k, j);
                    FOR_OWN_ROWS(r)
                        at[r][j] = minus_product(at[r][j], factors[k][r], z);
                }
        }
    }

    /* Subtracts the product of a column and of row(j), and drops the first column. */
    template <typename Row> __device__ void eliminate(const T (&column)[OWN_ROWS], Row row)
    {
#pragma unroll
        for (int j = 1; j < WIDTH; j++) {
            const T z = row(j);
            FOR_OWN_ROWS(r)
                at[r][j - 1] = minus_product(at[r][j], column[r], z);
        }
        FOR_OWN_ROWS(r)
            at[r][WIDTH - 1] = T();
    }
};

#endif
