/* Drives one slab's device. The step runs ahead on the caller's thread and leaves commands; where a process has
 * several slabs, each has a thread that carries them out. */
#ifndef BW_DRIVER_H
#define BW_DRIVER_H

#include "sim/device.h"
#include "sim/worker.h"

/* How a message travels. */
typedef enum bw_route {
    BW_DIRECT,        /* the target copies from the source's memory */
    BW_STAGED,        /* through the source's mailbox */
    BW_REMOTE_DIRECT, /* to or from another rank, which MPI reads or writes in place */
    BW_REMOTE_STAGED  /* likewise, through this slab's mailbox */
} bw_route;

typedef struct bw_message {
    int source, target;
    bw_address from, to;
    size_t bytes;
    bw_route route;
    size_t offset;   /* in the mailbox */
    bool is_in_mail; /* the source's last message put the same bytes there */
} bw_message;

typedef enum bw_command_type {
    BW_LAUNCH,
    BW_RECURRING,
    BW_CLOSE_TALLY,
    BW_COLLECT, /* into the driver's tally */
    BW_MESSAGE, /* adds to the next exchange; within one slab, copies at once */
    BW_POST,    /* starts an exchange */
    BW_COMPLETE /* later launches come after it */
} bw_command_type;

typedef struct bw_command {
    bw_command_type type;
    union {
        bw_launch launch;
        bool recurring;
        bw_message message;
        uint64_t exchange; /* its number, from 1 */
    };
} bw_command;

/* A slab's most in one exchange: four arrays to and from every other slab. */
enum { BW_MAX_MESSAGES = 8 * BW_MAX_SLABS };

typedef struct bw_driver bw_driver;

struct bw_driver {
    int slab;
    bw_device *device;
    bw_driver *const *team; /* every slab's driver; NULL for other ranks' */
    bw_cluster *cluster;
    bw_tally tally;

    bw_fence *written, *posted, *arrived;
    bw_counter posts, arrivals; /* the last exchange for which each of those fences was signalled */
    char *mailbox;              /* pinned */
    size_t mailbox_bytes;
    int message_count;
    bw_message messages[BW_MAX_MESSAGES];

    bool has_thread;
    bw_worker worker;
};

/* Destroy it even if this fails. */
bw_status bw_driver_create(bw_device_choice choice, bool threaded, bw_driver **driver, bw_error *error);
void bw_driver_destroy(bw_driver *driver);

void bw_driver_send(bw_driver *driver, const bw_command *command);

/* Waits until every command has reached the device, which the caller may then use itself. */
bw_device *bw_driver_device(bw_driver *driver);

/* commands.c */
void bw_driver_execute(bw_driver *driver, const bw_command *command);

#endif
