/* Measures the factors of a product, and splits them. A warp takes 32 terms of 8 vectors, which
 * reads whole sectors however they lie. */
#include "codelets/cuda/launch.cuh"
#include "codelets/cuda/split.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace
{

constexpr int OWN_TERMS = 8, WARP_VECTORS = 8, MEASURED = 16, MEASURERS = 512, SPLIT = 32,
              SPLITTERS = SPLIT * STEP_TERMS / OWN_TERMS;

struct Vector {
    const struct split_factor &x;
    int index; /* among those of all members */
    bool exists;

    /* The blocks for the first side come first. */
    __device__ static Vector of_thread(const struct split_factors &f, int in_block)
    {
        const int first = (f.count * f.side[0].vectors + in_block - 1) / in_block,
                  block = blockIdx.x, side = block >= first,
                  index = (block - side * first) * in_block + threadIdx.x % WARP_VECTORS +
                          threadIdx.x / WARP % (in_block / WARP_VECTORS) * WARP_VECTORS;
        return {f.side[side], index, index < f.count * f.side[side].vectors};
    }

    __device__ static int first_term(int in_block)
    {
        return threadIdx.x / WARP / (in_block / WARP_VECTORS) * WARP +
               threadIdx.x % WARP / WARP_VECTORS * OWN_TERMS;
    }

    /* With zeros beyond the end. */
    __device__ void load(int first, float (&terms)[OWN_TERMS]) const
    {
        const int own = index % x.vectors, is_second = own & x.is_doubled, parts = x.is_complex;
        const bool negates = x.rows.conjugated != (x.is_doubled && !is_second);
        const float *start =
            reinterpret_cast<const float *>(x.rows.data) +
            (index / x.vectors * x.rows.next + (own >> x.is_doubled) * x.rows.down +
             (first >> parts) * x.rows.across) *
                (1 + parts);
#pragma unroll
        for (int k = 0; k < OWN_TERMS; k++) {
            const int part = (k ^ is_second) & parts;
            const float term =
                exists && first + k < x.terms ? start[(k & ~parts) * x.rows.across + part] : 0;
            terms[k] = part && negates ? -term : term;
        }
    }
};

/* Of exponents with their bias. The bottom ignores zeros. */
struct Range {
    int top, bottom, sum;
};

/* Halves lose what is 2^-50 of the top. That is harmless if the geometric mean is near the top,
 * since the sum of the terms' moduli is at least their number times the two means. Bfloats lose
 * nothing unless they are scaled down. */
__device__ int format_for(Range r, int terms)
{
    constexpr int BIAS = 127, NOT_FINITE = 255, MEAN_BELOW_TOP = 10;
    if (r.top == NOT_FINITE || (r.top > BIAS + 32 && r.top - r.bottom > 55))
        return UNSPLIT;
    const bool is_even = r.top > BIAS - 100 && r.sum >= (r.top - MEAN_BELOW_TOP) * terms;
    return terms >= FEWEST_TERMS_IN_HALVES && (is_even || r.bottom > r.top) ? TWO_HALVES
                                                                            : THREE_BFLOATS;
}

__global__ void __launch_bounds__(MEASURERS)
    measure_kernel(const __grid_constant__ struct split_factors f)
{
    __shared__ Range ranges[MEASURED];
    const Vector v = Vector::of_thread(f, MEASURED);
    const int first = Vector::first_term(MEASURED);
    Range own = {0, INT16_MAX, 0}, &all = ranges[v.index % MEASURED];
    if (first == 0)
        all = own;
    __syncthreads();
#pragma unroll 2
    for (int t = first; t < v.x.terms; t += MEASURERS / MEASURED * OWN_TERMS) {
        float terms[OWN_TERMS];
        v.load(t, terms);
#pragma unroll
        for (int k = 0; k < OWN_TERMS; k++) {
            const int exponent = __float_as_int(terms[k]) >> 23 & 0xff;
            own = {max(own.top, exponent), terms[k] == 0 ? own.bottom : min(own.bottom, exponent),
                   own.sum + exponent};
        }
    }
    atomicMax(&all.top, own.top);
    atomicMin(&all.bottom, own.bottom);
    atomicAdd(&all.sum, own.sum);
    __syncthreads();
    if (first > 0 || !v.exists)
        return;
    v.x.tops[v.index] = all.top;
    if (const int format = format_for(all, v.x.terms))
        atomicMax(f.format, format);
}

/* Rounds the terms, and leaves what that loses in them, times `gain`. */
template <typename Pair> __device__ uint4 take_piece(float (&terms)[OWN_TERMS], float gain)
{
    uint32_t words[OWN_TERMS / 2];
#pragma unroll
    for (int k = 0; k < OWN_TERMS; k += 2) {
        Pair pair;
        pair.x = terms[k];
        pair.y = terms[k + 1];
        memcpy(&words[k / 2], &pair, sizeof pair);
        terms[k] = (terms[k] - static_cast<float>(pair.x)) * gain;
        terms[k + 1] = (terms[k + 1] - static_cast<float>(pair.y)) * gain;
    }
    return {words[0], words[1], words[2], words[3]};
}

__global__ void __launch_bounds__(SPLITTERS)
    split_kernel(const __grid_constant__ struct split_factors f)
{
    constexpr int NEXT = PIECE_BYTES / sizeof(uint4);
    const Vector v = Vector::of_thread(f, SPLIT);
    if (!v.exists)
        return;
    const int first = Vector::first_term(SPLIT), step = blockIdx.y;
    float terms[OWN_TERMS];
    v.load(step * STEP_TERMS + first, terms);
    const int format = *f.format;
    const float scale = __int_as_float((127 + shift_for(format, v.x.tops[v.index])) << 23);
    for (float &term : terms)
        term *= scale;
    char *start = v.x.pieces + v.index * bytes_of_pieces(v.x.terms) +
                  step * (format == THREE_BFLOATS ? 3 : 2) * PIECE_BYTES;
    uint4 *out = reinterpret_cast<uint4 *>(start) + first / OWN_TERMS;
    if (format == TWO_HALVES) {
        for (int piece = 0; piece < 2; piece++)
            out[piece * NEXT] = take_piece<__half2>(terms, SECOND_HALFS_GAIN);
    } else if (format == THREE_BFLOATS) {
        for (int piece = 0; piece < 3; piece++)
            out[piece * NEXT] = take_piece<__nv_bfloat162>(terms, 1);
    } else {
        float4 *plain = reinterpret_cast<float4 *>(start) + first / 4;
        plain[0] = {terms[0], terms[1], terms[2], terms[3]};
        plain[1] = {terms[4], terms[5], terms[6], terms[7]};
    }
}

unsigned count_blocks(const struct split_factors *f, int in_block)
{
    return blocks_for(f->count * f->side[0].vectors, in_block) +
           (f->sides - 1) * blocks_for(f->count * f->side[1].vectors, in_block);
}

} // namespace

int launch_split(void *stream, const struct split_factors *f)
{
    int error = cudaMemsetAsync(f->format, 0, sizeof(int), static_cast<cudaStream_t>(stream));
    if (error || (error = launch(measure_kernel, count_blocks(f, MEASURED), MEASURERS, stream, *f)))
        return error;
    return launch(split_kernel, {count_blocks(f, SPLIT), blocks_for(f->side[0].terms, STEP_TERMS)},
                  SPLITTERS, stream, *f);
}
