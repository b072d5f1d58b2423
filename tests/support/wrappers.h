/* The tests steer the product through the linker, so that it needs no hooks for them. Calls of a
 * function in Makefile.am's WRAPPED come to its WRAPPER, unless they are from its own file. */
#ifndef TEGULA_TESTS_SUPPORT_WRAPPERS_H
#define TEGULA_TESTS_SUPPORT_WRAPPERS_H

/* The second step lets a name be a macro, as some of CUDA's are. */
#define WRAPPER(type, name, ...) EXPANDED_WRAPPER(type, name, __VA_ARGS__)
#define EXPANDED_WRAPPER(type, name, ...)                                                          \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)
#define ORIGINAL(name) EXPANDED_ORIGINAL(name)
#define EXPANDED_ORIGINAL(name) __real_##name

#endif
