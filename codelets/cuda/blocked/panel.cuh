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

#define FOR_OWN_ROWS(r) FOR_EACH(r, OWN_ROWS)
#define FOR_GROUP(j) FOR_EACH(j, Group<T>::WIDTH)

/* Sums each of COUNT values over the warp. A lane passes on half of its values at each step, and
 * ends with the sum whose number is in its highest bits. */
template <int COUNT, int DISTANCE = WARP / 2, typename T> __device__ T sum_each(T *values)
{
    if constexpr (COUNT == 1) {
        return sum_in_warp<2 * DISTANCE>(values[0]);
    } else {
        const bool is_upper = own_lane() & DISTANCE;
#pragma unroll
        for (int j = 0; j < COUNT / 2; j++)
            values[j] = chosen(is_upper, values[j + COUNT / 2], values[j]) +
                        from_opposite(chosen(is_upper, values[j], values[j + COUNT / 2]), DISTANCE);
        return sum_each<COUNT / 2, DISTANCE / 2>(values);
    }
}

/* A thread's rows of a group. Each step moves them one place to the left, so the column at hand is
 * always the first, and one piece of code serves all steps. */
template <typename T> struct Group {
    static constexpr int WIDTH = sizeof(T) > 8 ? 4 : 8, RUN = Piece<T>::LENGTH;
    T at[WIDTH][OWN_ROWS];
    T *own;
    int ld, rows;

    /* They come in runs of neighbours. Only the first run can be among the panel's first 32. */
    __device__ static int row(int r)
    {
        return own_warp() * WARP * OWN_ROWS + (r / RUN * WARP + own_lane()) * RUN + r % RUN;
    }

    __device__ Group(Columns<T> panel, int rows) : own(&panel(row(0), 0)), ld(panel.ld), rows(rows)
    {
    }

    __device__ void read(int k, T (&column)[OWN_ROWS]) const
    {
        const T *first = own + k * ld;
        FOR_EACH(p, OWN_ROWS / RUN) {
            const Piece<T> piece =
                row(p * RUN) < rows ? piece_at(first + p * RUN * WARP) : Piece<T>();
            FOR_EACH(e, RUN)
                column[p * RUN + e] = piece.at[e];
        }
    }

    __device__ void write(int k, const T (&column)[OWN_ROWS]) const
    {
        T *first = own + k * ld;
        FOR_EACH(p, OWN_ROWS / RUN) {
            Piece<T> piece;
            FOR_EACH(e, RUN)
                piece.at[e] = column[p * RUN + e];
            if (row(p * RUN) < rows)
                piece_at(first + p * RUN * WARP) = piece;
        }
    }

    __device__ void load(int first)
    {
        FOR_GROUP(j)
            read(first + j, at[j]);
    }

    /* Subtracts the panel's first columns times top(k, j). change(k, column) may alter those. */
    template <typename Upper, typename Change>
    __device__ void catch_up(int terms, Upper top, Change change)
    {
        constexpr int AHEAD = sizeof(T) > 4 ? 2 : 4;
#pragma unroll 1
        for (int first = 0; first < terms; first += AHEAD) {
            T factors[AHEAD][OWN_ROWS];
            FOR_EACH(k, AHEAD)
                read(first + k, factors[k]);
            FOR_EACH(k, AHEAD)
                change(first + k, factors[k]);
            FOR_GROUP(j)
                FOR_EACH(k, AHEAD) {
                    const T z = top(first + k, j);
                    FOR_OWN_ROWS(r)
                        at[j][r] = minus_product(at[j][r], factors[k][r], z);
                }
        }
    }

    template <typename Upper> __device__ void catch_up(int terms, Upper top)
    {
        catch_up(terms, top, [](int, T(&)[OWN_ROWS]) {});
    }

    /* Subtracts the product of a column and of entry(j), and drops the first column. */
    template <typename Row> __device__ void eliminate(const T (&column)[OWN_ROWS], Row entry)
    {
        FOR_EACH(j, WIDTH - 1) {
            const T z = entry(j + 1);
            FOR_OWN_ROWS(r)
                at[j][r] = minus_product(at[j + 1][r], column[r], z);
        }
    }
};

#endif
