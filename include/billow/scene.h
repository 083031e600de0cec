/* What a simulation is of. Part of billow.h. */
#ifndef BILLOW_SCENE_H
#define BILLOW_SCENE_H

#include <stdbool.h>
#include <stdint.h>

#include "error.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BW_API __attribute__((visibility("default")))

enum {
    BW_MIN_CELLS = 4,       /* along any axis */
    BW_MAX_CELLS = 16384,   /* along any axis */
    BW_MAX_PICTURE = 16384, /* pixels along either side */
    BW_MAX_FRAMES = 1000000,
    BW_MAX_OBJECTS = 4096, /* emitters, and colliders */
    BW_MAX_FORCES = 256,
    BW_MAX_LIGHTS = 8,
    BW_MAX_TRIANGLES = 16000000, /* or points, in one shape */
    BW_MAX_VOXELS = 1 << 28,     /* in the box round a volume */
    BW_MAX_SLABS = 64,
    BW_MAX_STEPS = 100000 /* in one frame */
};

typedef enum bw_wall { BW_WALL_OPEN, BW_WALL_SLIP, BW_WALL_PERIODIC, BW_WALL_STICK } bw_wall;

/* What a sticking wall does. Other walls ignore it. */
typedef struct bw_wall_surface {
    double velocity[3]; /* along the wall it slides, and across it blows or sucks */
    double temperature; /* if has_temperature; else it is insulated */
    bool has_temperature;
} bw_wall_surface;

typedef struct bw_domain {
    double size[3];
    double origin[3]; /* the lowest corner, if has_origin; else centred in X and Z, standing on Y = 0 */
    bool has_origin;
    int resolution;   /* cells along the longest side */
    bw_wall walls[6]; /* left, right, bottom, top, back, front */
    bw_wall_surface surfaces[6];
} bw_domain;

/* Frame f is the state at preroll + speed x f / fps seconds. */
typedef struct bw_timing {
    double fps;
    int frames;
    double cfl; /* largest velocity component x step / cell size */
    double preroll, speed;
} bw_timing;

typedef struct bw_fluid {
    double buoyancy;              /* upward m/s^2 for each kelvin */
    double weight;                /* downward m/s^2 for each unit of density */
    double fade;                  /* 1/s, of density */
    double cooling;               /* 1/s, of temperature */
    double vorticity;             /* confinement: the acceleration is vorticity x cell size x (N x curl u) */
    double tolerance;             /* share of the divergence that a projection may leave */
    double viscosity, conduction; /* m^2/s, of velocity and of temperature */
} bw_fluid;

/* Fuel that is at least `ignition` warm burns at `burn_rate` a second. The rest is for each unit that burns. */
typedef struct bw_fire {
    bool enabled; /* even if the scene has no fuel at time 0 */
    double ignition, burn_rate;
    double heat;      /* kelvin */
    double soot;      /* density */
    double expansion; /* volumes of air */
} bw_fire;

typedef enum bw_shape {
    BW_SHAPE_SPHERE,
    BW_SHAPE_BOX,
    BW_SHAPE_CYLINDER, /* this and the next two stand along Y */
    BW_SHAPE_CAPSULE,
    BW_SHAPE_TORUS,
    BW_SHAPE_MESH, /* this and the next two have a bw_geometry */
    BW_SHAPE_VOLUME,
    BW_SHAPE_POINTS,
    BW_SHAPE_COUNT
} bw_shape;

/* Triangles, voxels or points, or a sequence of them. It never changes, so threads can share it. It must outlast the
 * simulations that use it. */
typedef struct bw_geometry bw_geometry;

/* Reads a mesh or points (OBJ, STL, PLY, glTF) or a volume (VDB). A run of # in the file's name stands for the numbers
 * of a sequence, whose later files are read when they are needed. Volumes need the VDB module. */
BW_API bw_status bw_geometry_load(bw_shape shape, const char *path, bw_geometry **geometry, bw_error *error);

/* Copies `count` points of 3 floats, or triangles of 9. */
BW_API bw_status bw_geometry_create(bw_shape shape, const float *positions, int count, bw_geometry **geometry,
                                    bw_error *error);
BW_API void bw_geometry_destroy(bw_geometry *geometry);

typedef struct bw_geometry_info {
    const char *name; /* its path, or a few words */
    int count;        /* triangles, voxels or points, in its first file */
    int frames;       /* files */
} bw_geometry_info;

BW_API bw_geometry_info bw_geometry_describe(const bw_geometry *geometry);

/* A shape, placed in the world. */
typedef struct bw_body {
    bw_shape shape;
    double radius;      /* of a sphere, cylinder, capsule, a torus's ring, or each point */
    double sides[3];    /* of a box */
    double position[3]; /* of its centre, or of its geometry's origin */
    double rotation[3]; /* about fixed X, then Y, then Z */
    double scale;
    double height; /* of a cylinder, or of a capsule with its caps */
    double minor;  /* the radius of a torus's tube */
    const bw_geometry *geometry;
    double fps; /* of a sequence; 0 is the scene's */
} bw_body;

/* The box round a valid body before it is scaled, turned and placed. Of a sequence, round its first file. */
BW_API void bw_body_bounds(const bw_body *body, double low[3], double high[3]);

/* The body's own X, Y and Z in the world, of unit length. */
BW_API void bw_body_axes(const bw_body *body, double axes[3][3]);

typedef struct bw_emitter {
    bw_body body;
    double density;     /* added each second at every point inside */
    double temperature; /* if has_temperature, the inside is kept at least this warm */
    double velocity[3]; /* if has_velocity, imposed inside */
    bool has_temperature, has_velocity;
    double start, stop; /* seconds; stop may be INFINITY */
    double fuel;        /* added as density is */
    double color[3];    /* if has_color, tints its smoke */
    bool has_color;
    double inherit;                 /* if not 0, this share of its own motion is imposed inside, on top of `velocity` */
    double noise;                   /* from 0 to 1: how deeply density, fuel and temperature vary about their values */
    double noise_size, noise_speed; /* of its blotches, and how many times a second they change */
} bw_emitter;

typedef struct bw_collider {
    bw_body body;
    double color[3];
    bool visible;
    bool filled; /* a mesh is solid inside, and not only a skin */
    bool moves;  /* bw_scene.animate may change its body. A sequence moves anyway */
} bw_collider;

typedef enum bw_force_type {
    BW_FORCE_WIND,       /* draws the air's velocity towards `velocity`, at `strength` a second */
    BW_FORCE_TURBULENCE, /* eddies `size` across, with an RMS of `strength` m/s^2, that change `speed` times a second */
    BW_FORCE_VORTEX,     /* turns the air about `axis`, most at `radius` from it: `strength` m/s^2 */
    BW_FORCE_ATTRACTOR,  /* pulls the smoke, most at `radius`: `strength` m/s^2 for each unit of density, up to 1 */
    BW_FORCE_BLAST,      /* swells the air within `radius`, so that it leaves at `strength` m/s */
    BW_FORCE_DRAG,       /* slows the air, at `strength` a second */
    BW_FORCE_COUNT
} bw_force_type;

typedef struct bw_force {
    bw_body body; /* its position is the force's centre. If has_shape, the force acts only inside */
    bool has_shape;
    bw_force_type type;
    double strength, velocity[3], axis[3], radius, size, speed;
    double start, stop;
} bw_force;

/* Without has_position the camera stands back far enough to frame the domain. */
typedef struct bw_camera {
    double position[3];
    double target[3]; /* if has_target; else the domain's centre */
    bool has_position, has_target;
    double fov;        /* vertical */
    bool orthographic; /* parallel rays, over the height that `fov` spans at the target */
} bw_camera;

typedef enum bw_light_type { BW_LIGHT_SUN, BW_LIGHT_POINT, BW_LIGHT_SPOT, BW_LIGHT_COUNT } bw_light_type;

/* Colours, here and elsewhere, are linear RGB. */
typedef struct bw_light {
    double direction[3]; /* the way that the light of a sun or spot travels */
    double color[3];
    double intensity; /* irradiance; of a point or spot, at 1 m */
    bw_light_type type;
    double position[3];
    double radius;   /* within which a point or spot gets no brighter */
    double angle;    /* of a spot's whole cone */
    double softness; /* share of the cone over which it fades, 0 to 1 */
} bw_light;

typedef struct bw_look {
    bool transparent; /* no backdrop; the ground shows only as the shadows on it */
    double background[3];
    bool ground; /* a floor at the bottom of the domain */
    double ground_color[3];
    double sky[3];     /* light from all round above */
    double color[3];   /* share of light that the smoke scatters and does not absorb, 0 to 1 */
    double opacity;    /* extinction in 1/m for each unit of density */
    double anisotropy; /* of scattering: -0.95 backward to 0.95 forward */
    double bounce;     /* strength of multiple scattering, 0 to 1 */
    double feather;    /* share of the domain over which smoke fades from view at open walls, 0 to 1 */
    double exposure;   /* stops */
    double flame;      /* brightness of burning fuel */
    double embers;     /* brightness of hot smoke, in a scene with fire */
    double kelvin;     /* fire has the colour of a black body at its temperature times this */
    double firelight;  /* how strongly fire lights what is round it */
    double bloom;      /* share of light that spreads in the lens, 0 to 1 */
} bw_look;

enum {
    BW_FORMAT_PNG = 1,
    BW_FORMAT_NPY = 2,
    BW_FORMAT_EXR = 4,
    BW_FORMAT_MP4 = 8,
    BW_FORMAT_FLIPBOOK = 16,
    BW_FORMAT_VDB = 32,
    BW_FORMAT_PICTURES = BW_FORMAT_PNG | BW_FORMAT_EXR | BW_FORMAT_MP4 | BW_FORMAT_FLIPBOOK
};

typedef enum bw_field {
    BW_FIELD_DENSITY,
    BW_FIELD_TEMPERATURE,
    BW_FIELD_FUEL,
    BW_FIELD_U, /* u, v and w lie on faces: one longer along their own axis, periodic or not */
    BW_FIELD_V,
    BW_FIELD_W,
    BW_FIELD_SOLID,    /* 1 in colliders, else 0 */
    BW_FIELD_PRESSURE, /* over the air's density, in m^2/s^2, at the middle of the last pair of steps */
    BW_FIELD_OPEN_U,   /* 1 on faces that air can cross, else 0 */
    BW_FIELD_OPEN_V,
    BW_FIELD_OPEN_W,
    BW_FIELD_FLAME,     /* fuel burnt each second */
    BW_FIELD_EXPANSION, /* the divergence that the last projection aimed for, in 1/s */
    BW_FIELD_RED,       /* the smoke's tint, from 0 to 1 */
    BW_FIELD_GREEN,
    BW_FIELD_BLUE,
    BW_FIELD_COUNT
} bw_field;

/* The name in file names and scenes: "density", "u", "open_u", ... */
BW_API const char *bw_field_name(bw_field field);

typedef struct bw_vdb_output {
    bool half;          /* 16-bit floats */
    bool z_up;          /* (x, y, z) is written as (x, -z, y), velocities too */
    bool clip_velocity; /* to the blocks of 8^3 voxels that hold smoke, heat or flame */
    double threshold;   /* each grid leaves out the voxels whose magnitude is no more than this */
} bw_vdb_output;

typedef struct bw_flipbook_output {
    int size;    /* the sheet's width, a power of two */
    int columns; /* a power of two; 0 makes the sheet about square */
    int border;  /* clear pixels inside each cell's edges */
    int loop;    /* frames from the end that fade into the first ones, and get no cell */
} bw_flipbook_output;

typedef struct bw_output {
    int size[2];      /* of the picture */
    unsigned formats; /* BW_FORMAT_ bits */
    unsigned fields;  /* 1 << bw_field for each field that npy holds beyond the usual ones */
    bw_vdb_output vdb;
    bw_flipbook_output flipbook;
} bw_output;

/* Sets *formats to the BW_FORMAT_ bit called `name`; "none" is 0. */
BW_API bw_status bw_format_parse(const char *name, unsigned *formats, bw_error *error);

typedef struct bw_scene bw_scene;

/* Writes `field` (density, temperature, fuel, u, v or w) at `count` points: first, then on along X. */
typedef bw_status bw_initial_fn(void *user, bw_field field, const double first[3], double spacing, int count,
                                float *values, bw_error *error);

/* Rewrites the scene's objects, forces, fluid, fire, camera, lights and look for `time`. Counts, shapes, types and
 * has_color must not change. */
typedef bw_status bw_animate_fn(void *user, double time, bw_scene *scene, bw_error *error);

typedef struct bw_initial {
    double density, temperature, fuel, velocity[3];
    unsigned varying; /* 1 << bw_field for each field that comes from bw_scene.sample instead */
    bool in_parallel; /* whether several threads may call that at once */
} bw_initial;

struct bw_scene {
    int64_t seed;
    bw_domain domain;
    bw_timing time;
    bw_fluid fluid;
    bw_fire fire;
    bw_initial initial;
    bw_emitter *emitters;
    int emitter_count;
    bw_collider *colliders;
    int collider_count;
    bw_force *forces;
    int force_count;
    bw_camera camera;
    bw_light lights[BW_MAX_LIGHTS];
    int light_count;
    bw_look look;
    bw_output output;
    bw_initial_fn *sample;  /* may be NULL if nothing is varying */
    bw_animate_fn *animate; /* may be NULL */
    void *user;             /* handed to both */
};

BW_API bw_scene bw_default_scene(void);
BW_API bw_emitter bw_default_emitter(void);
BW_API bw_collider bw_default_collider(void);
BW_API bw_force bw_default_force(bw_force_type type);
BW_API bw_light bw_default_light(bw_light_type type);

/* Whether a simulation of the scene carries fuel, and tints. */
BW_API bool bw_scene_has_fire(const bw_scene *scene);
BW_API bool bw_scene_has_color(const bw_scene *scene);

/* Checks every value; the message names the setting by its path in a scene file. */
BW_API bw_status bw_scene_check(const bw_scene *scene, bw_error *error);

typedef struct bw_grid {
    int cells[3];
    double cell_size;
    double origin[3];
} bw_grid;

/* The cells that a valid domain rounds to. */
BW_API bw_grid bw_domain_grid(const bw_domain *domain);

/* The scene's camera with its position and target filled in, for a picture of this size. Up is +Y. */
BW_API bw_camera bw_scene_camera(const bw_scene *scene, const int size[2]);

#ifdef __cplusplus
}
#endif

#endif
