/* The typed entry points. A routine gives a macro DEFINE(function, name, P, T, R, ...) that defines
 * one, for precision P and entries of type T, whose parts have type R. Routines with one signature
 * share a macro, and pass on what tells them apart. The compiler compares each with the header. */
#ifndef TEGULA_API_TYPED_H
#define TEGULA_API_TYPED_H

#define IN_REAL_PRECISIONS(DEFINE, name, ...)                                                      \
    DEFINE(tegula_s##name, #name, FLOAT, float, float, ##__VA_ARGS__)                              \
    DEFINE(tegula_d##name, #name, DOUBLE, double, double, ##__VA_ARGS__)

#define IN_COMPLEX_PRECISIONS(DEFINE, name, ...)                                                   \
    DEFINE(tegula_c##name, #name, COMPLEX_FLOAT, tegula_complex_float, float, ##__VA_ARGS__)       \
    DEFINE(tegula_z##name, #name, COMPLEX_DOUBLE, tegula_complex_double, double, ##__VA_ARGS__)

#define IN_ALL_PRECISIONS(DEFINE, name, ...)                                                       \
    IN_REAL_PRECISIONS(DEFINE, name, ##__VA_ARGS__)                                                \
    IN_COMPLEX_PRECISIONS(DEFINE, name, ##__VA_ARGS__)

#endif
