/* Small sums for the host. */
#ifndef BW_NUMBERS_H
#define BW_NUMBERS_H

#include <math.h>

static inline double bw_clamped(double v, double low, double high) { return fmin(fmax(v, low), high); }
static inline double bw_length(const double v[3]) { return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

static inline bool bw_same_vector(const double p[3], const double q[3]) {
    return p[0] == q[0] && p[1] == q[1] && p[2] == q[2];
}

#endif
