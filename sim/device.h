/* What a back end supplies: memory, launches, copies, fences and tallies. It holds no physics.
 *
 * A device has two lanes, and runs each one's work in the order given, perhaps after the call has returned. Its first
 * failure stays in `error`, and from then on it ignores work, so that callers check only where they wait. */
#ifndef BW_DEVICE_H
#define BW_DEVICE_H

#include "billow.h"
#include "sim/kernels/range.h"
#include "sim/tally.h"

enum { BW_MAX_FIELDS = 16, BW_MAX_ARGS = 1024 /* bytes */ };

enum { BW_MAX_ENTRIES = 96 }; /* kernel variants in a set */

/* Kernels come in two sets, because only the solver's must round alike everywhere. */
typedef enum bw_kernel_set { BW_SET_sim, BW_SET_render, BW_SET_COUNT } bw_kernel_set;

typedef struct bw_address {
    void *buffer;
    size_t offset;
} bw_address;

typedef struct bw_launch {
    bw_kernel_set set;
    int entry; /* the variant's place in the set's list */
    Range range;
    int args[BW_MAX_ARGS / sizeof(int)];
    size_t args_size;
    int field_count;
    bw_address fields[BW_MAX_FIELDS]; /* of index 0; unused ones have no buffer */
} bw_launch;

typedef struct bw_backend bw_backend;
typedef struct bw_fence bw_fence;

/* Kernels run on the main lane. The side lane lets copies run beside them. */
typedef enum bw_lane { BW_MAIN, BW_SIDE } bw_lane;

typedef struct bw_device_choice {
    const bw_backend *backend;
    int index;
    /* A CPU slab's threads: `threads`, or else the processors over `processes`, shared by `slabs`. */
    int threads, processes, slabs;
} bw_device_choice;

typedef struct bw_device {
    const bw_backend *backend;
    bw_error error;
} bw_device;

struct bw_backend {
    const char *name;
    bool is_host;        /* one device, whose buffers are host pointers and whose calls finish before they return */
    bool has_peers;      /* buffers are addresses, which its other devices and some MPIs can read */
    bool is_plural;      /* its name alone means every real device, and not the first */
    const char *absence; /* why this build has no more of it than a name */
    const void *own;

    /* Where there are none, `why` says so. Those emulated in software come last; `real_only` leaves them out. */
    int (*count)(bool real_only, bw_error *why);
    bw_status (*describe)(bw_device_choice choice, bw_device_info *info, bw_error *error);
    bw_status (*open)(bw_device_choice choice, bw_device **device, bw_error *error);
    void (*close)(bw_device *device);

    void *(*allocate)(bw_device *device, size_t bytes); /* zeroed */
    void (*release)(bw_device *device, void *buffer);
    void *(*allocate_pinned)(bw_device *device, size_t bytes);
    void (*release_pinned)(bw_device *device, void *memory);

    void (*launch)(bw_device *device, const bw_launch *launch);
    /* Brackets work that will probably be asked for again, unchanged. */
    void (*recurring)(bw_device *device, bool on);

    /* Lets it copy from another device of this back end, if it can. */
    bool (*connect)(bw_device *device, bw_device *peer);
    void (*copy)(bw_device *device, bw_lane lane, bw_address to, bw_address from, size_t bytes);
    void (*upload)(bw_device *device, bw_lane lane, bw_address to, const void *from, size_t bytes);
    void (*download)(bw_device *device, bw_lane lane, void *to, bw_address from, size_t bytes);

    bw_fence *(*create_fence)(bw_device *device);
    void (*destroy_fence)(bw_device *device, bw_fence *fence);
    /* Puts the fence after the work so far. */
    void (*signal)(bw_device *device, bw_lane lane, bw_fence *fence);
    /* Holds later work until a fence of this back end is passed. */
    void (*await)(bw_device *device, bw_lane lane, bw_fence *fence);
    /* Holds the calling thread, which may be any. */
    bw_status (*wait)(bw_fence *fence, bw_error *error);

    /* Optional: no kernel will report before the next `collect`, which may then leave later work running. */
    void (*close_tally)(bw_device *device);
    /* Waits for the work so far, and moves what its kernels reported into `tally`. */
    void (*collect)(bw_device *device, bw_tally *tally);

    /* Optional: a buffer of the calling thread's OpenGL context, or NULL if the device cannot write to it. The copy
     * is false if the buffer is too small. */
    void *(*open_gl)(bw_device *device, unsigned buffer);
    void (*close_gl)(bw_device *device, void *target);
    bool (*copy_to_gl)(bw_device *device, void *target, bw_address from, size_t bytes);
};

/* Fastest first, down to the CPU; then NULL. */
extern const bw_backend *const bw_backends[], bw_cpu_backend;

bool bw_is_auto(const char *list);

/* Reads a device list, such as "cuda:0,cpu". For "auto" it gives every real device of the fastest kind present. */
bw_status bw_choose_devices(const char *list, bw_device_choice choices[BW_MAX_SLABS], int *count, bw_error *error);
bw_status bw_describe_device(bw_device_choice choice, bw_device_info *info, bw_error *error);

/* From a UUID's 16 bytes, so that back ends know a card that they share. */
uint64_t bw_serial_of(const void *uuid);

/* Fits the range's tile to it and to groups of so many threads, a power of two, and counts the groups. */
void bw_range_deal(Range *range, int lanes, int threads);

/* The plane that comes k-th in a range. */
static inline int bw_range_plane(const Range *range, int k) {
    return range->low[2] + k + (2 * k >= range->size[2] ? range->gap : 0);
}

static inline void *bw_pointer(bw_address address) {
    return address.buffer ? (char *)address.buffer + address.offset : nullptr;
}

#endif
