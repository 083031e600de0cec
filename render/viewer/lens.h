/* The camera as the viewport sees it: from the world to the window and back, and the moves that the mouse makes. */
#ifndef BILLOW_LENS_H
#define BILLOW_LENS_H

#include "billow.h"
#include "ui.h"

typedef struct Vector {
    double at[3];
} Vector;

Vector vector_of(const double values[3]);
Vector vector_add(Vector a, double factor, Vector b); /* a + factor b */
double vector_dot(Vector a, Vector b);

/* The body's own X, Y or Z in the world. */
Vector body_axis(const bw_body *body, int axis);
Vector body_half_sides(const bw_body *body);

/* The domain, as a box. */
bw_body grid_body(const bw_grid *grid);

typedef struct Lens {
    Vector eye, target, right, down, forward;
    double distance; /* to the target */
    double focal;    /* points for each unit of slope */
    Rect frame;      /* the picture's place in the window */
} Lens;

/* The camera has its position and target. */
Lens lens_make(const bw_camera *camera, Rect frame);

/* False if the line is out of sight; else gives the part inside the frame. */
bool lens_project(const Lens *lens, Vector from, Vector to, Point ends[2]);

/* How far a point must move, in its plane across the view, to shift so much in the window. */
Vector lens_shift(const Lens *lens, Vector point, Point moved);

/* The depth at which the body lies under a point of the window, or INFINITY. Tiny bodies are easy to hit too. */
double lens_hit(const Lens *lens, Point at, const bw_body *body);

/* These move the eye and the target, and leave the rest to the next lens_make. */
void lens_orbit(Lens *lens, Point moved);
void lens_pan(Lens *lens, Point moved);
void lens_zoom(Lens *lens, double clicks);
void lens_frame_box(Lens *lens, const bw_body *box);

#endif
