/* How calls fail. Part of billow.h. */
#ifndef BILLOW_ERROR_H
#define BILLOW_ERROR_H

/* The values are the exit codes of the billow program. */
typedef enum bw_status {
    BW_OK = 0,
    BW_ERROR_INPUT = 2,  /* bad argument, scene or input file */
    BW_ERROR_DEVICE = 3, /* device missing, failed or out of memory */
    BW_ERROR_FILE = 4,   /* a file could not be written */
    BW_ERROR_SOLVER = 5  /* the simulation blew up, or the pressure did not converge */
} bw_status;

typedef struct bw_error {
    bw_status status;
    char message[1024];
} bw_error;

#endif
