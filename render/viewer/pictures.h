/* Carries pictures from the simulation thread to a texture. Of three slots one is being filled, one waits and one is
 * being shown, so neither thread waits for the other. */
#ifndef BILLOW_PICTURES_H
#define BILLOW_PICTURES_H

#include "window.h"

#include <stdatomic.h>

typedef struct PictureFacts {
    int size[2];
    bool interop;
    double ms; /* to render it */
    bw_quantity quantity;
    double low, high; /* of its colour scale */
} PictureFacts;

typedef struct Slot {
    PictureFacts facts;
    size_t bytes; /* that it has room for: in the buffer if there is a target, else in `pixels` */
    unsigned buffer;
    bw_gl_target *target;
    uint8_t *pixels;
} Slot;

typedef struct Pictures {
    const Window *window;
    Slot slots[3];
    atomic_int waiting; /* a slot's index, and a bit for whether its picture is new */
    int filling;        /* the simulation thread's */
    int showing;        /* the main thread's, as are the rest */
    unsigned texture, checkerboard;
    PictureFacts shown; /* all zeros before the first */
} Pictures;

/* On the main thread. */
void pictures_open(Pictures *pictures, const Window *window);
void pictures_close(Pictures *pictures);
bool pictures_take(Pictures *pictures); /* whether the texture got a new one */

/* On the simulation thread. Leave a simulation before destroying it. */
bw_status pictures_render(Pictures *pictures, bw_sim *sim, bw_renderer *renderer, const bw_view *view, double *ms,
                          bw_error *error);
void pictures_leave_sim(Pictures *pictures);

#endif
