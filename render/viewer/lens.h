/* The camera as the viewport sees it: from the world to the window and back, and the moves that the mouse makes. */
#ifndef BILLOW_LENS_H
#define BILLOW_LENS_H

#include "report.h"
#include "ui.h"

typedef struct Vector {
    double at[3];
} Vector;

Vector vector_of(const double values[3]);
Vector vector_add(Vector a, double factor, Vector b); /* a + factor b */
double vector_dot(Vector a, Vector b);

/* A sphere or a box in the world, which stands for an object on the screen. */
typedef struct Hull {
    bool is_round;
    Vector centre, half, axes[3];
} Hull;

Hull object_hull(const Object *object);
Hull grid_hull(const bw_grid *grid);

typedef struct Lens {
    Vector eye, target, right, down, forward;
    double distance; /* to the target */
    double focal;    /* points for each unit of slope */
    bool orthographic;
    Rect frame; /* the picture's place in the window */
} Lens;

/* The camera has its position and target. */
Lens lens_make(const bw_camera *camera, Rect frame);

/* False if the line is out of sight; else gives the part inside the frame. */
bool lens_project(const Lens *lens, Vector from, Vector to, Point ends[2]);

/* How far a point must move, in its plane across the view, to shift so much in the window. */
Vector lens_shift(const Lens *lens, Vector point, Point moved);

/* The depth at which the hull lies under a point of the window, or INFINITY. Tiny ones are easy to hit too. */
double lens_hit(const Lens *lens, Point at, const Hull *hull);

/* These move the eye and the target, and leave the rest to the next lens_make. */
void lens_orbit(Lens *lens, Point moved);
void lens_pan(Lens *lens, Point moved);
void lens_zoom(Lens *lens, double clicks);
void lens_frame_box(Lens *lens, const Hull *box);

#endif
