/* The kinds of file that a frame becomes, and their names. */
#ifndef BW_FORMATS_H
#define BW_FORMATS_H

#include "io/output/folder.h"

typedef struct bw_series bw_series;

/* Encodes this process's planes of one file, and writes them. Any thread may call it. */
typedef bw_status bw_write_fn(const bw_folder *folder, const char *name, const bw_series *series, const void *data,
                              bw_error *error);

bw_write_fn bw_png_write, bw_npy_write;

#define BW_PICTURE BW_FIELD_COUNT

/* One file of each frame: RUN.0001.png, or RUN.density.0001.npy. */
struct bw_series {
    bw_field field;    /* or BW_PICTURE */
    int extent[3];     /* pixels or values along X, Y and Z */
    int first, planes; /* along Z, that this process has */
    bw_write_fn *write;
    uint64_t joint_tag; /* of the temporary file, if several ranks write it */
};

enum { BW_MAX_SERIES = BW_FIELD_COUNT + 1 };

/* Fills in the series that the scene asks for and returns how many there are. */
int bw_series_list(const bw_sim *sim, bw_series series[BW_MAX_SERIES]);

size_t bw_series_bytes(const bw_series *series, int planes);

bw_file_name bw_frame_name(const char *run, bw_field field, int number);

/* Whether some run called `run` could have a frame file called `name`. */
bool bw_is_frame_name(const char *run, const char *name);

#endif
