/* NVIDIA's libraries are looked for when a peer is first called, so that the command runs without
 * them. */
#ifndef TEGULA_BENCH_NVIDIA_H
#define TEGULA_BENCH_NVIDIA_H

/* Ends the command if no library has it. */
void *nvidia_function(const char *name);

#define NVIDIA_NAME(function) #function
#define NVIDIA(function)                                                                           \
    __extension__({                                                                                \
        static void *found;                                                                        \
        (__typeof__(function) *)(found ? found                                                     \
                                       : (found = nvidia_function(NVIDIA_NAME(function))));        \
    })

#endif
