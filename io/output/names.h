/* The kinds of file that a run writes, and their names. */
#ifndef BW_NAMES_H
#define BW_NAMES_H

#include "io/output/folder.h"

typedef enum bw_file_kind {
    BW_FILE_NPY, /* up to BW_FILE_CHECKPOINT there is one for a frame */
    BW_FILE_PNG,
    BW_FILE_EXR,
    BW_FILE_VDB,
    BW_FILE_STILL, /* a PNG for the video; this and the next are hidden, and wait for the run's end */
    BW_FILE_CELL,  /* for the flipbook */
    BW_FILE_CHECKPOINT,
    BW_FILE_VIDEO,
    BW_FILE_SHEET, /* the flipbook's four, and its description */
    BW_FILE_MOTION,
    BW_FILE_POSITIVE,
    BW_FILE_NEGATIVE,
    BW_FILE_BOOK,
    BW_FILE_THUMBNAIL,
    BW_FILE_KINDS
} bw_file_kind;

/* Beside the BW_FORMAT_ bits. */
enum { BW_CHECKPOINTS = 1 << 16, BW_THUMBNAILS = 1 << 17 };

unsigned bw_format_of_kind(bw_file_kind kind);

/* Only npy has a field, and only a frame's file a number. */
bw_file_name bw_name_of(const char *run, bw_file_kind kind, bw_field field, int number);

/* The format of the file, if a run called `run` could have one called `name`; else 0. */
unsigned bw_format_of_name(const char *run, const char *name, int *number);

#endif
