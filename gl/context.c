/* The OpenGL back end: limits, memory and copies. */
#include "gl/context.h"

#include <stdio.h>
#include <string.h>

#include "sim/error.h"

static void check(bw_context *c) {
    GLenum code = c->error->status == BW_OK ? c->gl.GetError() : GL_NO_ERROR;
    if (code == GL_OUT_OF_MEMORY)
        bw_fail(c->error, BW_ERROR_DEVICE, "gl:%d is out of memory", c->index);
    else if (code != GL_NO_ERROR)
        bw_fail(c->error, BW_ERROR_DEVICE, "gl:%d failed with OpenGL error 0x%x", c->index, code);
}

static int limit(const bw_context *c, GLenum name) {
    GLint value = 0;
    c->gl.GetIntegerv(name, &value);
    return value;
}

static int blocks_needed(void) {
    int most = 0;
    const bw_shader *kernel;
    for (bw_kernel_set set = 0; set < BW_SET_COUNT; set++)
        for (int entry = 0; (kernel = bw_shader_at(set, entry)); entry++)
            most = bw_gl_blocks(kernel) > most ? bw_gl_blocks(kernel) : most;
    return most;
}

static void clear(bw_context *c, GLuint buffer) {
    c->gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    c->gl.ClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
}

static GLuint make_buffer(bw_context *c, size_t bytes, GLenum usage) {
    GLuint buffer = 0;
    if ((GLint64)bytes > c->largest_buffer) {
        bw_fail(c->error, BW_ERROR_DEVICE, "gl:%d has buffers of at most %lld MiB, and one of %zu MiB is needed",
                c->index, (long long)c->largest_buffer >> 20, bytes >> 20);
        return buffer;
    }
    c->gl.GenBuffers(1, &buffer);
    c->gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    c->gl.BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, nullptr, usage);
    clear(c, buffer);
    check(c);
    return buffer;
}

static void describe(bw_context *c, bw_device_info *info) {
    bool is_hardware = c->index < c->egl.hardware;
    snprintf(info->name, sizeof info->name, "%s", (const char *)c->gl.GetString(GL_RENDERER));
    snprintf(info->notes, sizeof info->notes, "OpenGL %d.%d, work groups of %d, buffers up to %lld MiB",
             limit(c, GL_MAJOR_VERSION), limit(c, GL_MINOR_VERSION), bw_shader_threads(&(bw_shader){0}, &c->limits),
             (long long)c->largest_buffer >> 20);
    if (is_hardware && c->gl.NVX_gpu_memory_info) {
        info->memory = (uint64_t)limit(c, GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX) << 10;
        info->free_memory = (uint64_t)limit(c, GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX) << 10;
    }
    info->max_buffer = c->largest_buffer;
    info->max_cells = c->largest_buffer / sizeof(float);
    info->serial = 2 + 2 * c->index; /* those from a UUID are odd */
    info->speed = bw_shader_speed(is_hardware);
}

static void open_context(bw_context *c, int index, bw_device_info *info, bw_error *error) {
    c->index = index;
    c->error = error;
    if (bw_egl_open(&c->egl, error) != BW_OK || bw_egl_enter(&c->egl, index, &c->gl, error) != BW_OK)
        return;
    if (limit(c, GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS) < blocks_needed())
        bw_fail(error, BW_ERROR_DEVICE, "gl:%d has %d storage blocks for a shader, and Billow needs %d", index,
                limit(c, GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS), blocks_needed());
    c->limits.threads = limit(c, GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS);
    for (int axis = 0; axis < 3; axis++)
        c->gl.GetInteger64i_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &c->limits.groups[axis]);
    c->gl.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &c->largest_buffer);
    /* Shaders count bytes with ints. */
    if (c->largest_buffer > INT32_MAX || c->largest_buffer < 0)
        c->largest_buffer = INT32_MAX;
    /* A driver moves a buffer that the host reads into host memory, where atomics are slow. */
    c->tally = make_buffer(c, sizeof(bw_tally), GL_DYNAMIC_COPY);
    c->readback = make_buffer(c, sizeof(bw_tally), GL_STREAM_READ);
    c->gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, c->tally);
    if (info)
        describe(c, info);
}

static void close_context(bw_context *c) { bw_egl_leave(&c->egl); }

static bw_address start_of(GLuint buffer) {
    return (bw_address){(void *)(uintptr_t)buffer, 0}; /* NOLINT(performance-no-int-to-ptr): never dereferenced */
}

static void *allocate(bw_context *c, size_t bytes) { return start_of(make_buffer(c, bytes, GL_DYNAMIC_COPY)).buffer; }

static void release(bw_context *c, void *buffer) {
    c->gl.DeleteBuffers(1, &(GLuint){bw_gl_name(buffer)});
    memset(c->bound, 0, sizeof c->bound); /* its name may be given out again */
}

/* For copies, after what shaders have written. */
static void bind_for_copy(bw_context *c, const void *to, const void *from) {
    c->gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    c->gl.BindBuffer(GL_COPY_WRITE_BUFFER, bw_gl_name(to));
    c->gl.BindBuffer(GL_COPY_READ_BUFFER, bw_gl_name(from));
}

static void copy(bw_context *c, bw_address to, bw_address from, size_t bytes) {
    bind_for_copy(c, to.buffer, from.buffer);
    c->gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from.offset, (GLintptr)to.offset,
                            (GLsizeiptr)bytes);
}

static void upload(bw_context *c, bw_address to, const void *from, size_t bytes) {
    bind_for_copy(c, to.buffer, nullptr);
    c->gl.BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)to.offset, (GLsizeiptr)bytes, from);
}

static void download(bw_context *c, void *to, bw_address from, size_t bytes) {
    bind_for_copy(c, nullptr, from.buffer);
    c->gl.GetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)from.offset, (GLsizeiptr)bytes, to);
}

static void flush(bw_context *c) { c->gl.Flush(); }

static void finish(bw_context *c) {
    c->gl.Finish();
    check(c);
}

static void collect(bw_context *c, bw_tally *tally) {
    bw_tally own = {0};
    copy(c, start_of(c->readback), start_of(c->tally), sizeof own);
    clear(c, c->tally);
    download(c, &own, start_of(c->readback), sizeof own);
    check(c);
    bw_tally_merge(tally, &own);
}

static int count(bool real_only, bw_error *why) {
    bw_egl egl;
    return bw_egl_open(&egl, why) != BW_OK ? 0 : real_only ? egl.hardware : egl.count;
}

static const bw_shader_api api = {
    sizeof(bw_context), open_context, close_context, allocate,          release, bw_gl_dispatch, copy, upload,
    download,           flush,        finish,        .collect = collect};

/* NOLINTNEXTLINE(misc-use-internal-linkage): backends.c lists it */
const bw_backend bw_gl_backend = {.name = "gl", .own = &api, .count = count, BW_SHADER_CALLS(BW_SHADER_MEMBER)};
