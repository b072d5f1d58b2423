/* How the blocks of a panel kernel tell each other a few words per column. */
#ifndef TEGULA_CODELETS_CUDA_MAILBOX_CUH
#define TEGULA_CODELETS_CUDA_MAILBOX_CUH

/* 32 bits of data under the number of the column that they belong to. A reader waits for that
 * number, so no fence is needed. */
using Word = volatile unsigned long long;

__device__ inline void post(Word &word, unsigned stamp, unsigned data)
{
    word = static_cast<unsigned long long>(stamp) << 32 | data;
}

/* A look at neighbouring words, two with each load. */
template <int N>
__device__ void peek(const unsigned long long *words, unsigned long long (&seen)[N])
{
    if constexpr (N == 1)
        seen[0] = *static_cast<const Word *>(words);
#pragma unroll
    for (int k = 0; k + 1 < N; k += 2)
        asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];"
                     : "=l"(seen[k]), "=l"(seen[k + 1])
                     : "l"(words + k));
}

/* An entry, as such words. */
template <typename T> struct alignas(sizeof(T) > 4 ? 16 : 8) Letter {
    static constexpr int WORDS = sizeof(T) / sizeof(unsigned);
    unsigned long long words[WORDS];

    __device__ void send(T z, unsigned stamp)
    {
        unsigned data[WORDS];
        memcpy(data, &z, sizeof z);
        for (int k = 0; k < WORDS; k++)
            post(words[k], stamp, data[k]);
    }

    /* False if it has not arrived. */
    __device__ bool read(T &z, unsigned stamp) const
    {
        unsigned long long seen[WORDS];
        unsigned data[WORDS];
        bool is_there = true;
        peek(words, seen);
        for (int k = 0; k < WORDS; k++) {
            data[k] = static_cast<unsigned>(seen[k]);
            is_there &= seen[k] >> 32 == stamp;
        }
        memcpy(&z, data, sizeof z);
        return is_there;
    }
};

/* Waits for all the words together, so that their round trips overlap. */
template <int N> __device__ void collect(Word *const (&words)[N], unsigned stamp, unsigned data[])
{
    for (bool complete = false; !complete;) {
        complete = true;
#pragma unroll
        for (int i = 0; i < N; i++) {
            const unsigned long long seen = *words[i];
            data[i] = static_cast<unsigned>(seen);
            complete &= seen >> 32 == stamp;
        }
    }
}

#endif
