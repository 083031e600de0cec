/* The OpenGL back end. Any thread may call a device but a context belongs to one, so each call becomes a job for the
 * context's own thread. Both lanes are that one queue. */
#include <stdlib.h>

#include "gl/context.h"
#include "sim/error.h"
#include "sim/worker.h"

typedef struct Gl {
    bw_device base;
    bw_worker worker;
    bw_gl_context context;
    atomic_bool has_failed; /* from then on any thread may read the context's error */
} Gl;

struct bw_fence {
    Gl *device;
    _Atomic uint64_t job;
};

typedef struct Job {
    enum {
        OPEN,
        CLOSE,
        DESCRIBE,
        ALLOCATE,
        RELEASE,
        LAUNCH,
        COPY,
        UPLOAD,
        DOWNLOAD,
        FLUSH,
        FINISH,
        AWAIT,
        COLLECT
    } type;
    bw_address to, from;
    size_t bytes;
    void *result;
    Gl *other; /* AWAIT: until it has done `job` */
    uint64_t job;
    bw_launch launch;
} Job;

static void perform(bw_gl_context *c, const Job *job) {
    GLuint to = bw_gl_name(job->to.buffer), from = bw_gl_name(job->from.buffer);
    switch (job->type) {
    case OPEN:
        bw_gl_open(c);
        break;
    case CLOSE:
        bw_gl_close(c);
        break;
    case DESCRIBE:
        bw_gl_describe(c, job->result);
        break;
    case ALLOCATE:
        *(GLuint *)job->result = bw_gl_allocate(c, job->bytes, GL_DYNAMIC_COPY);
        break;
    case RELEASE:
        bw_gl_release(c, to);
        break;
    case LAUNCH:
        bw_gl_dispatch(c, &job->launch);
        break;
    case COPY:
        bw_gl_copy(c, to, job->to.offset, from, job->from.offset, job->bytes);
        break;
    case UPLOAD:
        bw_gl_upload(c, to, job->to.offset, job->from.buffer, job->bytes);
        break;
    case DOWNLOAD:
        bw_gl_download(c, job->to.buffer, from, job->from.offset, job->bytes);
        break;
    case FLUSH:
        c->gl.Flush();
        break;
    case FINISH:
        c->gl.Finish();
        bw_gl_check(c);
        break;
    case AWAIT:
        bw_counter_wait(&job->other->worker.done, job->job);
        break;
    case COLLECT:
        bw_gl_collect(c, job->result);
        break;
    }
}

static void run_job(void *owner, const void *item) {
    Gl *gl = owner;
    const Job *job = item;
    if (!gl->has_failed || job->type == CLOSE)
        perform(&gl->context, job);
    gl->has_failed = gl->context.error.status != BW_OK;
}

static uint64_t give(bw_device *device, const Job *job) { return bw_worker_give(&((Gl *)device)->worker, job); }

static bw_status wait_until(Gl *gl, uint64_t job, bw_error *error) {
    bw_counter_wait(&gl->worker.done, job);
    if (!gl->has_failed)
        return BW_OK;
    *error = gl->context.error;
    return error->status;
}

static bw_status call(bw_device *device, const Job *job) {
    return wait_until((Gl *)device, give(device, job), &device->error);
}

static int count(bool real_only, bw_error *why) {
    bw_egl egl;
    return bw_egl_open(&egl, why) != BW_OK ? 0 : real_only ? egl.hardware : egl.count;
}

static void close_device(bw_device *device) {
    give(device, &(Job){.type = CLOSE});
    bw_worker_stop(&((Gl *)device)->worker);
    free(device);
}

static bw_status open_device(bw_device_choice choice, bw_device **device, bw_error *error) {
    Gl *gl = calloc(1, sizeof *gl);
    if (!gl)
        return bw_fail(error, BW_ERROR_DEVICE, "out of host memory");
    gl->base.backend = &bw_gl_backend;
    gl->context.index = choice.index;
    if (bw_worker_start(&gl->worker, run_job, gl, sizeof(Job), error) != BW_OK) {
        free(gl);
        return error->status;
    }
    if (wait_until(gl, give(&gl->base, &(Job){.type = OPEN}), error) != BW_OK) {
        close_device(&gl->base);
        return error->status;
    }
    *device = &gl->base;
    return BW_OK;
}

static bw_status describe(bw_device_choice choice, bw_device_info *info, bw_error *error) {
    /* A device that does not tell its memory is taken to share the host's. */
    bw_device *device = NULL;
    BW_TRY(bw_cpu_backend.describe(choice, info, error));
    BW_TRY(open_device(choice, &device, error));
    give(device, &(Job){.type = DESCRIBE, .result = info});
    close_device(device);
    return BW_OK;
}

static void *allocate(bw_device *device, size_t bytes) {
    GLuint buffer = 0;
    (void)call(device, &(Job){.type = ALLOCATE, .bytes = bytes, .result = &buffer});
    return (void *)(uintptr_t)buffer; /* NOLINT(performance-no-int-to-ptr): a name, never dereferenced */
}

static void release(bw_device *device, void *buffer) { give(device, &(Job){.type = RELEASE, .to.buffer = buffer}); }

/* The driver stages copies itself. */
static void *allocate_pinned(bw_device *device, size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory)
        bw_fail(&device->error, BW_ERROR_DEVICE, "out of host memory");
    return memory;
}

static void release_pinned(bw_device *device, void *memory) {
    (void)device;
    free(memory);
}

static void launch(bw_device *device, const bw_launch *work) { give(device, &(Job){.type = LAUNCH, .launch = *work}); }

/* OpenGL cannot replay. But the GPU can start on the large launches while the many small ones are recorded. */
static void recurring(bw_device *device, bool on) {
    (void)on;
    give(device, &(Job){.type = FLUSH});
}

static bool connect_to(bw_device *device, bw_device *peer) { return device == peer; }

static void copy(bw_device *device, bw_lane lane, bw_address to, bw_address from, size_t bytes) {
    (void)lane;
    give(device, &(Job){.type = COPY, .to = to, .from = from, .bytes = bytes});
}

static void upload(bw_device *device, bw_lane lane, bw_address to, const void *from, size_t bytes) {
    (void)lane;
    give(device, &(Job){.type = UPLOAD, .to = to, .from.buffer = (void *)from, .bytes = bytes});
}

static void download(bw_device *device, bw_lane lane, void *to, bw_address from, size_t bytes) {
    (void)lane;
    give(device, &(Job){.type = DOWNLOAD, .to.buffer = to, .from = from, .bytes = bytes});
}

static bw_fence *create_fence(bw_device *device) {
    bw_fence *fence = allocate_pinned(device, sizeof *fence);
    if (fence)
        *fence = (bw_fence){(Gl *)device, 0};
    return fence;
}

static void destroy_fence(bw_device *device, bw_fence *fence) { release_pinned(device, fence); }

/* Copies to and from the host are over when their jobs are, so the side lane need not wait for the GPU. */
static void signal_fence(bw_device *device, bw_lane lane, bw_fence *fence) {
    if (fence)
        fence->job = give(device, &(Job){.type = lane == BW_MAIN ? FINISH : FLUSH});
}

static void await_fence(bw_device *device, bw_lane lane, bw_fence *fence) {
    (void)lane;
    if (&fence->device->base != device)
        give(device, &(Job){.type = AWAIT, .other = fence->device, .job = fence->job});
}

static bw_status wait_for(bw_fence *fence, bw_error *error) { return wait_until(fence->device, fence->job, error); }

static void collect(bw_device *device, bw_tally *tally) {
    (void)call(device, &(Job){.type = COLLECT, .result = tally});
}

const bw_backend bw_gl_backend = {
    .name = "gl",
    .count = count,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .launch = launch,
    .recurring = recurring,
    .connect = connect_to,
    .copy = copy,
    .upload = upload,
    .download = download,
    .create_fence = create_fence,
    .destroy_fence = destroy_fence,
    .signal = signal_fence,
    .await = await_fence,
    .wait = wait_for,
    .collect = collect,
};
