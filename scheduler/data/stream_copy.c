#include "scheduler/data/stream_copy.h"

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

/* Several strands at once keep more reads in flight. */
enum { LINE = 64, STRANDS = 4, SHORTEST = 1024 };

static void stream_line(char *to, const char *from)
{
    for (size_t k = 0; k < LINE; k += sizeof(__m128i))
        _mm_stream_si128((__m128i *)(to + k), _mm_loadu_si128((const __m128i *)(from + k)));
}

void stream_copy(char *to, const char *from, size_t bytes)
{
    const size_t head = bytes < SHORTEST ? bytes : -(uintptr_t)to % LINE;
    const size_t strand = (bytes - head) / STRANDS / LINE * LINE, end = head + STRANDS * strand;
    memcpy(to, from, head);
    for (size_t line = head; line < head + strand; line += LINE)
        for (size_t k = line; k < end; k += strand)
            stream_line(to + k, from + k);
    memcpy(to + end, from + end, bytes - end);
}

void stream_fence(void)
{
    _mm_sfence();
}
#else
void stream_copy(char *to, const char *from, size_t bytes)
{
    memcpy(to, from, bytes);
}

void stream_fence(void) {}
#endif
