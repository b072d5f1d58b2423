/* The exponential's Taylor polynomial of degree 18 in five products, by Bader, Blanes and Casas
 * (2019), and the scale at which it is accurate. This header is C and CUDA C++.
 *
 * With each B a combination of A, A^2, A^3 and A^6, and N = B[0] B[1] + B[2], it is
 * I + B[4] + (B[3] + TAYLOR_SHIFT I + N) N. That is their formula with the constants multiplied
 * out, so that exp(0) is exactly I. */
#ifndef TEGULA_CODELETS_SCHUR_TAYLOR_H
#define TEGULA_CODELETS_SCHUR_TAYLOR_H

#include "codelets/entry.h"

enum { TAYLOR_POWERS = 4, TAYLOR_SUMS = 5 };

#define TAYLOR_CONSTANT (-9.04316832390810593223e-02)
#define TAYLOR_SHIFT (2 * TAYLOR_CONSTANT - 1.09676396052962061844e+01)

ANYWHERE int taylor_exponent(int power)
{
    return power < 3 ? power + 1 : 6;
}

ANYWHERE double taylor_coefficient(int sum, int power)
{
    const double table[TAYLOR_SUMS][TAYLOR_POWERS] = {
        {-1.00365581030144618291e-01, -8.02924648241156932449e-03, -8.92138498045729985177e-04, 0},
        {0, -9.23364619367118555360e-02, -1.69364939002081722752e-02, -1.40086798182036094347e-05},
        {-6.76404519071381882256e-02, 6.75961301770459654925e-02, 2.95552570429315521194e-02,
         -1.39180257516060693404e-05},
        {1.68015813878906206114e+00, 5.71779846478865511061e-02, -6.98210122488052056106e-03,
         3.34975017086070470649e-05},
        {3.97849749499645077844e-01, 1.36783778460411720168e+00, 4.98289622525382669416e-01,
         -6.37898194594723280150e-04}};
    return table[sum][power] + (sum == 4 ? TAYLOR_CONSTANT * table[3][power] : 0);
}

/* All five sums in one pass. The blocks begin with the powers, and are alike and not transposed.
 * Sum s goes to block s + 1, and the last to the first. */
struct taylor_sums {
    double factors[TAYLOR_SUMS][TAYLOR_POWERS];
    struct block blocks[TAYLOR_SUMS];
};

/* The factors are real, so it takes real number i of a column. */
#define ADD_UP_POWERS(Real, factors, columns, i)                                                   \
    do {                                                                                           \
        const double x[] = {(columns)[0][i], (columns)[1][i], (columns)[2][i], (columns)[3][i]};   \
        for (int s = 0; s < TAYLOR_SUMS; s++)                                                      \
            (columns)[(s + 1) % TAYLOR_SUMS][i] =                                                  \
                (Real)((factors)[s][0] * x[0] + (factors)[s][1] * x[1] + (factors)[s][2] * x[2] +  \
                       (factors)[s][3] * x[3]);                                                    \
    } while (0)

/* How often A must be halved, given the norms of those four powers. As Al-Mohy and Higham (2009)
 * saw, only the powers in the error count, which begin with the 19th; they may be far smaller than
 * the norm of A suggests. Each is a product of sixth powers and a rest. */
ANYWHERE int taylor_halvings(const double norms[TAYLOR_POWERS], bool is_single)
{
    const double reach = is_single ? 3.01 : 1.09;
    if (norms[0] <= reach || norms[3] == 0)
        return 0;
    const double first = log2(norms[0]), second = log2(norms[1]), third = log2(norms[2]),
                 sixth = log2(norms[3]),
                 rests[] = {first,          second, third, fmin(2 * second, first + third),
                            second + third, sixth};
    double rate = 0;
    for (int k = 0; k < 6; k++)
        rate = fmax(rate, (3 * sixth + rests[k]) / (19 + k));
    return (int)fmax(0.0, ceil(rate - log2(reach)));
}

/* The halvings after which no sixth power of a matrix with such entries can overflow. */
ANYWHERE int safe_halvings(double largest, int64_t order, bool is_single)
{
    return (int)fmax(0.0, ceil(log2(largest) + log2((double)order) - (is_single ? 20 : 160)));
}

ANYWHERE struct number exponential_of(struct number z)
{
    const double size = exp(z.re);
    return z.im == 0 ? number(size, 0) : number(size * cos(z.im), size * sin(z.im));
}

#endif
