#include "lens.h"

#include <math.h>

static const double RADIANS_A_POINT = 0.006, STEEPEST = 1.56, ZOOM_A_CLICK = 0.88, LEAST_TARGET_POINTS = 4;

Vector vector_of(const double values[3]) { return (Vector){{values[0], values[1], values[2]}}; }

Vector vector_add(Vector a, double factor, Vector b) {
    for (int axis = 0; axis < 3; axis++)
        a.at[axis] += factor * b.at[axis];
    return a;
}

double vector_dot(Vector a, Vector b) { return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2]; }

static double length_of(Vector v) { return sqrt(vector_dot(v, v)); }

static Vector turned(Vector v, int about, double angle) {
    int first = (about + 1) % 3, second = (about + 2) % 3;
    Vector result = v;
    result.at[first] = v.at[first] * cos(angle) - v.at[second] * sin(angle);
    result.at[second] = v.at[first] * sin(angle) + v.at[second] * cos(angle);
    return result;
}

Hull object_hull(const Object *object) {
    const bw_body *body = &object->body;
    Hull hull = {.is_round = object->is_round, .centre = vector_of(body->position)};
    double axes[3][3];
    bw_body_axes(body, axes);
    for (int axis = 0; axis < 3; axis++) {
        hull.axes[axis] = vector_of(axes[axis]);
        hull.half.at[axis] = body->scale * (object->high[axis] - object->low[axis]) / 2;
        hull.centre =
            vector_add(hull.centre, body->scale * (object->high[axis] + object->low[axis]) / 2, hull.axes[axis]);
    }
    return hull;
}

Hull grid_hull(const bw_grid *grid) {
    Hull box = {0};
    for (int axis = 0; axis < 3; axis++) {
        box.axes[axis].at[axis] = 1;
        box.half.at[axis] = grid->cells[axis] * grid->cell_size / 2;
        box.centre.at[axis] = grid->origin[axis] + box.half.at[axis];
    }
    return box;
}

/* A camera that looks along -Z is tilted up by the pitch, then turned about Y by the yaw. */
static double pitch_of(Vector forward) { return atan2(forward.at[1], hypot(forward.at[0], forward.at[2])); }

static double yaw_of(Vector forward) {
    return forward.at[0] == 0 && forward.at[2] == 0 ? 0 : atan2(-forward.at[0], -forward.at[2]);
}

static void aim(Lens *lens, double pitch, double yaw) {
    lens->right = turned((Vector){{1, 0, 0}}, 1, yaw);
    lens->down = turned(turned((Vector){{0, -1, 0}}, 0, pitch), 1, yaw);
    lens->forward = turned(turned((Vector){{0, 0, -1}}, 0, pitch), 1, yaw);
}

static void stand_back(Lens *lens, double distance) {
    lens->distance = distance;
    lens->eye = vector_add(lens->target, -distance, lens->forward);
}

Lens lens_make(const bw_camera *camera, Rect frame) {
    Lens lens = {.eye = vector_of(camera->position),
                 .target = vector_of(camera->target),
                 .focal = frame.height / (2 * tan(camera->fov * (M_PI / 360))),
                 .orthographic = camera->orthographic,
                 .frame = frame};
    Vector gaze = vector_add(lens.target, -1, lens.eye);
    lens.distance = length_of(gaze);
    aim(&lens, pitch_of(gaze), yaw_of(gaze));
    return lens;
}

/* Right, down and depth. Parallel rays show everything as if it lay at the target's depth. */
static Vector seen(const Lens *lens, Vector point) {
    Vector offset = vector_add(point, -1, lens->eye);
    return (Vector){{vector_dot(offset, lens->right), vector_dot(offset, lens->down),
                     lens->orthographic ? lens->distance : vector_dot(offset, lens->forward)}};
}

static Point centre_of(Rect frame) { return (Point){frame.x + frame.width / 2, frame.y + frame.height / 2}; }

bool lens_project(const Lens *lens, Vector from, Vector to, Point ends[2]) {
    Vector start = seen(lens, from), way = vector_add(seen(lens, to), -1, start);
    double wide = lens->frame.width / (2 * lens->focal), high = lens->frame.height / (2 * lens->focal);
    const Vector inward[] = {{{1, 0, wide}}, {{-1, 0, wide}}, {{0, 1, high}}, {{0, -1, high}}};
    double shares[2] = {0, 1};
    for (int side = 0; side < 4; side++) {
        double inside = vector_dot(start, inward[side]), rate = vector_dot(way, inward[side]);
        if (rate > 0)
            shares[0] = fmax(shares[0], -inside / rate);
        else if (rate < 0)
            shares[1] = fmin(shares[1], -inside / rate);
        else if (inside < 0)
            return false;
    }
    Point centre = centre_of(lens->frame);
    for (int end = 0; end < 2; end++) {
        Vector point = vector_add(start, shares[end], way);
        if (!(point.at[2] > 0))
            return false;
        ends[end] = (Point){(float)(centre.x + lens->focal * point.at[0] / point.at[2]),
                            (float)(centre.y + lens->focal * point.at[1] / point.at[2])};
    }
    return shares[0] <= shares[1];
}

static Vector across(const Lens *lens, Point moved, double depth) {
    double scale = depth / lens->focal;
    return vector_add(vector_add((Vector){{0}}, scale * moved.x, lens->right), scale * moved.y, lens->down);
}

Vector lens_shift(const Lens *lens, Vector point, Point moved) { return across(lens, moved, seen(lens, point).at[2]); }

double lens_hit(const Lens *lens, Point at, const Hull *hull) {
    Point centre = centre_of(lens->frame);
    Vector slope = across(lens, (Point){at.x - centre.x, at.y - centre.y}, 1);
    Vector ray = vector_add(lens->forward, lens->orthographic ? 0 : 1, slope);
    Vector origin = vector_add(lens->eye, lens->orthographic ? lens->distance : 0, slope);
    Vector offset = vector_add(origin, -1, hull->centre), half = hull->half;
    double least = LEAST_TARGET_POINTS * seen(lens, hull->centre).at[2] / lens->focal, near = -INFINITY, far = INFINITY;
    if (hull->is_round) {
        double closest = -vector_dot(offset, ray) / vector_dot(ray, ray), radius = fmax(half.at[0], least);
        double miss = length_of(vector_add(offset, closest, ray));
        if (miss > radius)
            return INFINITY;
        near = closest - sqrt(radius * radius - miss * miss) / length_of(ray);
    }
    for (int axis = 0; axis < 3 && !hull->is_round; axis++) {
        Vector along = hull->axes[axis];
        double start = vector_dot(offset, along), rate = vector_dot(ray, along), reach = fmax(half.at[axis], least);
        near = fmax(near, fmin((-reach - start) / rate, (reach - start) / rate));
        far = fmin(far, fmax((-reach - start) / rate, (reach - start) / rate));
    }
    return near > 0 && near <= far ? near : INFINITY;
}

void lens_orbit(Lens *lens, Point moved) {
    double pitch = pitch_of(lens->forward) - RADIANS_A_POINT * moved.y;
    aim(lens, fmax(-STEEPEST, fmin(pitch, STEEPEST)), yaw_of(lens->forward) - RADIANS_A_POINT * moved.x);
    stand_back(lens, lens->distance);
}

void lens_pan(Lens *lens, Point moved) {
    lens->target = vector_add(lens->target, -1, across(lens, moved, lens->distance));
    stand_back(lens, lens->distance);
}

void lens_zoom(Lens *lens, double clicks) {
    /* Any closer, and a setting's digits would not tell the eye from the target. */
    double closest = 1e-5 * length_of(lens->target) + 1e-9;
    stand_back(lens, fmax(lens->distance * pow(ZOOM_A_CLICK, clicks), closest));
}

void lens_frame_box(Lens *lens, const Hull *box) {
    double slope = fmin((double)lens->frame.width, (double)lens->frame.height) / (2 * lens->focal);
    lens->target = box->centre;
    stand_back(lens, length_of(box->half) / sin(atan(slope)));
}
