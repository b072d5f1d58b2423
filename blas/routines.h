/* The Fortran routines of our own OpenBLAS. Fortran passes everything by address, so one
 * prototype fits all four; the trailing sizes are the lengths of the letters. */
#ifndef TEGULA_BLAS_ROUTINES_H
#define TEGULA_BLAS_ROUTINES_H

#include <stddef.h>

typedef const char *letter;
typedef const int *number_in;
typedef const void *in;

struct routines {
    int (*amax)(number_in, in, number_in);
    void (*gemm)(letter, letter, number_in, number_in, number_in, in, in, number_in, in, number_in,
                 in, void *, number_in, size_t, size_t);
    void (*gemv)(letter, number_in, number_in, in, in, number_in, in, number_in, in, void *,
                 number_in, size_t);
    void (*symv)(letter, number_in, in, in, number_in, in, number_in, in, void *, number_in,
                 size_t);
    void (*hemv)(letter, number_in, in, in, number_in, in, number_in, in, void *, number_in,
                 size_t);
    void (*syrk)(letter, letter, number_in, number_in, in, in, number_in, in, void *, number_in,
                 size_t, size_t);
    void (*herk)(letter, letter, number_in, number_in, in, in, number_in, in, void *, number_in,
                 size_t, size_t);
    void (*trsm)(letter, letter, letter, letter, number_in, number_in, in, in, number_in, void *,
                 number_in, size_t, size_t, size_t, size_t);
    void (*trsv)(letter, letter, letter, number_in, in, number_in, void *, number_in, size_t,
                 size_t, size_t);
    void (*trmm)(letter, letter, letter, letter, number_in, number_in, in, in, number_in, void *,
                 number_in, size_t, size_t, size_t, size_t);
    void (*potrf)(letter, number_in, void *, number_in, int *, size_t);
    void (*getrf)(number_in, number_in, void *, number_in, int *, int *);
    void (*getrf2)(number_in, number_in, void *, number_in, int *, int *);
    void (*geqrt3)(number_in, number_in, void *, number_in, void *, number_in, int *);
    void (*geqrt2)(number_in, number_in, void *, number_in, void *, number_in, int *);
    void (*signed_lu)(number_in, number_in, void *, number_in, void *, int *);
    void (*larfg)(number_in, void *, void *, number_in, void *);
    void (*larf)(letter, number_in, number_in, in, number_in, in, void *, number_in, void *,
                 size_t);
    void (*larfy)(letter, number_in, in, number_in, in, void *, number_in, void *, size_t);
    union { /* the complex ones have rwork too */
        void (*real_gesdd)(letter, number_in, number_in, void *, number_in, void *, void *,
                           number_in, void *, number_in, void *, number_in, void *, int *, size_t);
        void (*complex_gesdd)(letter, number_in, number_in, void *, number_in, void *, void *,
                              number_in, void *, number_in, void *, number_in, void *, void *,
                              int *, size_t);
    };
    void (*lahr2)(number_in, number_in, number_in, void *, number_in, void *, void *, number_in,
                  void *, number_in);
    void (*laic1)(number_in, number_in, in, in, in, in, void *, void *, void *);
    void (*gebal)(letter, number_in, void *, number_in, int *, int *, void *, int *, size_t);
    union { /* the real one has workspace */
        void (*real_trexc)(letter, number_in, void *, number_in, void *, number_in, int *, int *,
                           void *, int *, size_t);
        void (*complex_trexc)(letter, number_in, void *, number_in, void *, number_in, int *, int *,
                              int *, size_t);
    };
    void (*lasq1)(number_in, void *, void *, void *, int *); /* real only */
    union {                                                  /* these differ in their workspace */
        void (*syevd)(letter, letter, number_in, void *, number_in, void *, void *, number_in,
                      int *, number_in, int *, size_t, size_t);
        void (*heevd)(letter, letter, number_in, void *, number_in, void *, void *, number_in,
                      void *, number_in, int *, number_in, int *, size_t, size_t);
    };
};

/* In the order s, d, c, z. */
extern const struct routines tegula_blas[4] __attribute__((visibility("default")));

/* A value as Fortran takes it. */
#define INT(value) (&(const int){(int)(value)})
#define LETTER(value) (&(const char){(char)(value)})

#endif
