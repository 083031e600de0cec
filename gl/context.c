/* Limits and memory. */
#include "gl/context.h"

#include <stdio.h>
#include <string.h>

#include "sim/error.h"

enum { BEST_THREADS = 256 };

/* OpenGL does not tell a GPU's bandwidth. These are plume steps on a mid-range GPU, and on llvmpipe. */
static const double gpu_cells_a_second = 4e8, software_cells_a_second = 1e6;

void bw_gl_check(bw_gl_context *c) {
    GLenum code = c->error.status == BW_OK ? c->gl.GetError() : GL_NO_ERROR;
    if (code == GL_OUT_OF_MEMORY)
        bw_fail(&c->error, BW_ERROR_DEVICE, "gl:%d is out of memory", c->index);
    else if (code != GL_NO_ERROR)
        bw_fail(&c->error, BW_ERROR_DEVICE, "gl:%d failed with OpenGL error 0x%x", c->index, code);
}

static int limit(const bw_gl_context *c, GLenum name) {
    GLint value = 0;
    c->gl.GetIntegerv(name, &value);
    return value;
}

static int blocks_needed(void) {
    int most = 0;
    const bw_gl_kernel *kernel;
    for (bw_kernel_set set = 0; set < BW_SET_COUNT; set++)
        for (int entry = 0; (kernel = bw_gl_kernel_at(set, entry)); entry++)
            most = bw_gl_blocks(kernel) > most ? bw_gl_blocks(kernel) : most;
    return most;
}

void bw_gl_open(bw_gl_context *c) {
    if (bw_egl_open(&c->egl, &c->error) != BW_OK || bw_egl_enter(&c->egl, c->index, &c->gl, &c->error) != BW_OK)
        return;
    if (limit(c, GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS) < blocks_needed())
        bw_fail(&c->error, BW_ERROR_DEVICE, "gl:%d has %d storage blocks for a shader, and Billow needs %d", c->index,
                limit(c, GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS), blocks_needed());
    c->threads = BEST_THREADS;
    while (c->threads > limit(c, GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS))
        c->threads /= 2;
    for (int axis = 0; axis < 3; axis++)
        c->gl.GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &c->most_groups[axis]);
    c->gl.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &c->largest_buffer);
    /* Shaders count bytes with ints. */
    if (c->largest_buffer > INT32_MAX || c->largest_buffer < 0)
        c->largest_buffer = INT32_MAX;
    /* A driver moves a buffer that the host reads into host memory, where atomics are slow. */
    c->tally = bw_gl_allocate(c, sizeof(bw_tally), GL_DYNAMIC_COPY);
    c->readback = bw_gl_allocate(c, sizeof(bw_tally), GL_STREAM_READ);
    c->gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, c->tally);
}

/* Its buffers and programs go with it. */
void bw_gl_close(bw_gl_context *c) { bw_egl_leave(&c->egl); }

void bw_gl_describe(bw_gl_context *c, bw_device_info *info) {
    bool is_hardware = c->index < c->egl.hardware;
    snprintf(info->name, sizeof info->name, "%s", (const char *)c->gl.GetString(GL_RENDERER));
    snprintf(info->notes, sizeof info->notes, "OpenGL %d.%d, work groups of %d, buffers up to %lld MiB",
             limit(c, GL_MAJOR_VERSION), limit(c, GL_MINOR_VERSION), c->threads, (long long)c->largest_buffer >> 20);
    if (is_hardware && c->gl.NVX_gpu_memory_info) {
        info->memory = (uint64_t)limit(c, GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX) << 10;
        info->free_memory = (uint64_t)limit(c, GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX) << 10;
    }
    info->max_buffer = c->largest_buffer;
    info->max_cells = c->largest_buffer / sizeof(float);
    info->serial = 2 + 2 * c->index; /* CUDA's are odd */
    info->speed = is_hardware ? gpu_cells_a_second : software_cells_a_second;
}

static void clear(bw_gl_context *c, GLuint buffer) {
    c->gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    c->gl.ClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
}

GLuint bw_gl_allocate(bw_gl_context *c, size_t bytes, GLenum usage) {
    GLuint buffer = 0;
    if ((GLint64)bytes > c->largest_buffer) {
        bw_fail(&c->error, BW_ERROR_DEVICE, "gl:%d has buffers of at most %lld MiB, and one of %zu MiB is needed",
                c->index, (long long)c->largest_buffer >> 20, bytes >> 20);
        return buffer;
    }
    c->gl.GenBuffers(1, &buffer);
    c->gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    c->gl.BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(bytes ? (bytes + 15) / 16 * 16 : 16), NULL, usage);
    clear(c, buffer);
    bw_gl_check(c);
    return buffer;
}

void bw_gl_release(bw_gl_context *c, GLuint buffer) {
    c->gl.DeleteBuffers(1, &buffer);
    memset(c->bound, 0, sizeof c->bound); /* its name may be given out again */
}

/* For copies, after what shaders have written. */
static void bind_for_copy(bw_gl_context *c, GLuint to, GLuint from) {
    c->gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    c->gl.BindBuffer(GL_COPY_WRITE_BUFFER, to);
    c->gl.BindBuffer(GL_COPY_READ_BUFFER, from);
}

void bw_gl_copy(bw_gl_context *c, GLuint to, size_t to_offset, GLuint from, size_t from_offset, size_t bytes) {
    bind_for_copy(c, to, from);
    c->gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from_offset, (GLintptr)to_offset,
                            (GLsizeiptr)bytes);
}

void bw_gl_upload(bw_gl_context *c, GLuint to, size_t offset, const void *from, size_t bytes) {
    bind_for_copy(c, to, 0);
    c->gl.BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)bytes, from);
}

void bw_gl_download(bw_gl_context *c, void *to, GLuint from, size_t offset, size_t bytes) {
    bind_for_copy(c, 0, from);
    c->gl.GetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)bytes, to);
}

void bw_gl_collect(bw_gl_context *c, bw_tally *tally) {
    bw_tally own = {0};
    bw_gl_copy(c, c->readback, 0, c->tally, 0, sizeof own);
    clear(c, c->tally);
    bw_gl_download(c, &own, c->readback, 0, sizeof own);
    bw_gl_check(c);
    bw_tally_merge(tally, &own);
}
