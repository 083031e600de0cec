/* What each frame becomes, and the encoders that worker threads run. */
#ifndef BW_FORMATS_H
#define BW_FORMATS_H

#include <stdatomic.h>

#include "io/output/names.h"
#include "io/vdb/vdb.h"

typedef struct bw_series bw_series;

/* One file to write. */
typedef struct bw_task {
    const bw_folder *folder;
    const bw_series *series;
    bw_file_name name;
    int frame;
    double time;
    void *data;
    atomic_flag *flushing;       /* held by the one task that is sending its file to the disk */
    void (*release)(void *user); /* gives the data's buffer back early */
    void *user;
} bw_task;

typedef bw_status bw_write_fn(const bw_task *task, bw_error *error);

/* One file of each frame. Its data is the picture, if it has one, then its passes or fields, in order. */
struct bw_series {
    bw_file_kind kind;
    bw_field field; /* of npy */
    bool has_picture;
    unsigned passes, fields; /* a bit for each */
    int extent[3];           /* pixels or values along X, Y and Z */
    int first, planes;       /* along Z, that this process has */
    size_t bytes;            /* of this process's data */
    bw_write_fn *write;
    uint64_t joint_tag; /* of the temporary file, if several ranks write it */
    bw_vdb_frame vdb;   /* but for the frame and time */
};

enum { BW_MAX_SERIES = BW_FIELD_COUNT + 4 };

/* How a flipbook's sheets are divided. */
typedef struct bw_book {
    int columns, rows, side, cells;
} bw_book;

/* Fills in the kind and field of each series that the scene asks for, and returns how many there are. */
int bw_series_list(const bw_scene *scene, bw_series series[BW_MAX_SERIES]);
/* And the rest. */
void bw_series_fit(bw_series *series, const bw_sim *sim, const bw_book *book, uint64_t run);

/* Where a pass or field lies in the data; NULL if the series has none. */
float *bw_pass_in(const bw_series *series, void *data, bw_pass pass);
float *bw_field_in(const bw_series *series, void *data, bw_field field);

bw_write_fn bw_npy_write, bw_exr_write;
bw_status bw_exr_check(bw_error *error);
bw_status bw_png_write(const bw_folder *folder, const char *name, const int size[2], const void *pixels,
                       bw_error *error);

/* blob.c: bytes that only Billow reads back. `size` must be what was written. */
bw_status bw_blob_write(const bw_folder *folder, const char *name, const void *data, size_t size, bw_error *error);
bw_status bw_blob_read(const bw_folder *folder, const char *name, void *data, size_t size, bw_error *error);
/* With a checksum, for the caller to free; NULL if memory ran out. */
void *bw_compress(const void *data, size_t size, size_t *compressed);

/* The files of one series that a video or flipbook is made of. */
typedef struct bw_reel {
    const bw_folder *folder;
    const bw_series *series;
    const int *numbers;
    int count;
    double fps;
} bw_reel;

bw_status bw_video_check(bw_error *error);
bw_status bw_video_make(const bw_reel *reel, bw_error *error);

bw_status bw_book_lay_out(const bw_flipbook_output *options, int frames, bw_book *book, bw_error *error);
bw_status bw_book_make(const bw_reel *reel, const bw_book *book, int border, bw_error *error);

/* A thumbnail's blob. */
enum { BW_THUMBNAIL_SIDE = 320 };
typedef struct bw_thumbnail {
    int size[2];
    uint8_t pixels[4 * BW_THUMBNAIL_SIDE * BW_THUMBNAIL_SIDE];
} bw_thumbnail;

#endif
