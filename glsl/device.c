#include "glsl/device.h"

#include <stdlib.h>

#include "sim/error.h"
#include "sim/worker.h"

typedef struct Device {
    bw_device base;
    const bw_shader_api *api;
    int index;
    bw_worker worker;
    bw_context *context;
    bw_error error;         /* the context's first */
    atomic_bool has_failed; /* from then on any thread may read that */
} Device;

struct bw_fence {
    Device *device;
    _Atomic uint64_t job;
};

typedef struct Job {
    enum {
        OPEN,
        CLOSE,
        ALLOCATE,
        RELEASE,
        LAUNCH,
        COPY,
        UPLOAD,
        DOWNLOAD,
        FLUSH,
        FINISH,
        AWAIT,
        CLOSE_TALLY,
        COLLECT
    } type;
    bw_address to, from;
    size_t bytes;
    void *result;
    Device *other; /* AWAIT: until it has done `job` */
    uint64_t job;
    bw_launch launch;
} Job;

static void perform(Device *d, const Job *job) {
    const bw_shader_api *api = d->api;
    bw_context *c = d->context;
    switch (job->type) {
    case OPEN:
        api->open(c, d->index, job->result, &d->error);
        break;
    case CLOSE:
        api->close(c);
        break;
    case ALLOCATE:
        *(void **)job->result = api->allocate(c, job->bytes);
        break;
    case RELEASE:
        api->release(c, job->to.buffer);
        break;
    case LAUNCH:
        api->dispatch(c, &job->launch);
        break;
    case COPY:
        api->copy(c, job->to, job->from, job->bytes);
        break;
    case UPLOAD:
        api->upload(c, job->to, job->from.buffer, job->bytes);
        break;
    case DOWNLOAD:
        api->download(c, job->to.buffer, job->from, job->bytes);
        break;
    case FLUSH:
        api->flush(c);
        break;
    case FINISH:
        api->finish(c);
        break;
    case AWAIT:
        bw_counter_wait(&job->other->worker.done, job->job);
        break;
    case CLOSE_TALLY:
        if (api->close_tally)
            api->close_tally(c);
        break;
    case COLLECT:
        api->collect(c, job->result);
        break;
    }
}

static void run_job(void *owner, const void *item) {
    Device *d = owner;
    const Job *job = item;
    if (!d->has_failed || job->type == CLOSE)
        perform(d, job);
    d->has_failed = d->error.status != BW_OK;
}

static uint64_t give(bw_device *device, const Job *job) { return bw_worker_give(&((Device *)device)->worker, job); }

static bw_status wait_until(Device *d, uint64_t job, bw_error *error) {
    bw_counter_wait(&d->worker.done, job);
    if (!d->has_failed)
        return BW_OK;
    *error = d->error;
    return error->status;
}

static void call(bw_device *device, const Job *job) {
    (void)wait_until((Device *)device, give(device, job), &device->error);
}

void bw_shader_close(bw_device *device) {
    Device *d = (Device *)device;
    if (d->worker.jobs)
        give(device, &(Job){.type = CLOSE});
    bw_worker_stop(&d->worker);
    free(d->context);
    free(d);
}

static bw_status start(bw_device_choice choice, bw_device_info *info, bw_device **device, bw_error *error) {
    const bw_shader_api *api = choice.backend->own;
    Device *d = malloc(sizeof *d);
    if (!d)
        return bw_out_of_memory(error);
    *d = (Device){{.backend = choice.backend}, api, choice.index, .context = calloc(1, api->context_bytes)};
    if ((d->context ? bw_worker_start(&d->worker, run_job, d, sizeof(Job), error) : bw_out_of_memory(error)) != BW_OK ||
        wait_until(d, give(&d->base, &(Job){.type = OPEN, .result = info}), error) != BW_OK) {
        bw_shader_close(&d->base);
        return error->status;
    }
    *device = &d->base;
    return BW_OK;
}

bw_status bw_shader_open(bw_device_choice choice, bw_device **device, bw_error *error) {
    return start(choice, nullptr, device, error);
}

bw_status bw_shader_describe(bw_device_choice choice, bw_device_info *info, bw_error *error) {
    /* A device that does not tell its memory is taken to share the host's. */
    bw_device *device = nullptr;
    BW_TRY(bw_cpu_backend.describe(choice, info, error));
    bw_status status = start(choice, info, &device, error);
    if (device)
        bw_shader_close(device);
    return status;
}

void *bw_shader_allocate(bw_device *device, size_t bytes) {
    void *buffer = nullptr;
    /* Shaders take 16 bytes at a time. */
    call(device, &(Job){.type = ALLOCATE, .bytes = bytes ? (bytes + 15) / 16 * 16 : 16, .result = &buffer});
    return buffer;
}

void bw_shader_release(bw_device *device, void *buffer) {
    if (buffer)
        give(device, &(Job){.type = RELEASE, .to.buffer = buffer});
}

/* Copies are staged anyway. */
void *bw_shader_allocate_pinned(bw_device *device, size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory)
        bw_out_of_memory(&device->error);
    return memory;
}

void bw_shader_release_pinned(bw_device *, void *memory) { free(memory); }

void bw_shader_launch(bw_device *device, const bw_launch *work) {
    give(device, &(Job){.type = LAUNCH, .launch = *work});
}

/* The GPU can start on the large launches while the many small ones are recorded. */
void bw_shader_recurring(bw_device *device, bool) { give(device, &(Job){.type = FLUSH}); }

bool bw_shader_connect(bw_device *device, bw_device *peer) { return device == peer; }

void bw_shader_copy(bw_device *device, bw_lane, bw_address to, bw_address from, size_t bytes) {
    give(device, &(Job){.type = COPY, .to = to, .from = from, .bytes = bytes});
}

void bw_shader_upload(bw_device *device, bw_lane, bw_address to, const void *from, size_t bytes) {
    give(device, &(Job){.type = UPLOAD, .to = to, .from.buffer = (void *)from, .bytes = bytes});
}

void bw_shader_download(bw_device *device, bw_lane, void *to, bw_address from, size_t bytes) {
    give(device, &(Job){.type = DOWNLOAD, .to.buffer = to, .from = from, .bytes = bytes});
}

bw_fence *bw_shader_create_fence(bw_device *device) {
    bw_fence *fence = bw_shader_allocate_pinned(device, sizeof *fence);
    if (fence)
        *fence = (bw_fence){(Device *)device, 0};
    return fence;
}

void bw_shader_destroy_fence(bw_device *device, bw_fence *fence) { bw_shader_release_pinned(device, fence); }

/* The host's part in a copy is over when its job is, so the side lane need not wait for the GPU. */
void bw_shader_signal(bw_device *device, bw_lane lane, bw_fence *fence) {
    if (fence)
        fence->job = give(device, &(Job){.type = lane == BW_MAIN ? FINISH : FLUSH});
}

void bw_shader_await(bw_device *device, bw_lane, bw_fence *fence) {
    if (&fence->device->base != device)
        give(device, &(Job){.type = AWAIT, .other = fence->device, .job = fence->job});
}

bw_status bw_shader_wait(bw_fence *fence, bw_error *error) { return wait_until(fence->device, fence->job, error); }

void bw_shader_close_tally(bw_device *device) { give(device, &(Job){.type = CLOSE_TALLY}); }

void bw_shader_collect(bw_device *device, bw_tally *tally) { call(device, &(Job){.type = COLLECT, .result = tally}); }
