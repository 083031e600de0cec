/* Layers of premultiplied RGBA floats. Fire adds colour without alpha. */
#ifndef BW_PAINT_H
#define BW_PAINT_H

#include "render/kernels/optics.h"

#ifdef KERNEL_BODIES

STRUCT(Paint) {
    Vec color; /* premultiplied */
    float alpha;
};

FN Paint added(Paint sum, Paint more, float share) {
    Paint total = {plus_scaled(sum.color, more.color, share), sum.alpha + more.alpha * share};
    return total;
}

FN Paint over(Paint front, Paint back) {
    Paint p = {plus_scaled(front.color, back.color, 1.0f - front.alpha),
               front.alpha + back.alpha * (1.0f - front.alpha)};
    return p;
}

FN void put_paint(Field layer, int i, Paint paint) {
    put_vec(layer, 4 * i, paint.color);
    put(layer, 4 * i + 3, paint.alpha);
}

#endif
#endif
