/* Compiles a kernel when it is first needed, and launches it. */
#include <string.h>

#include "gl/context.h"
#include "sim/error.h"

static void find_args(const GladGLContext *gl, bw_gl_program *program) {
    GLint uniforms = 0;
    gl->GetProgramInterfaceiv(program->name, GL_UNIFORM, GL_ACTIVE_RESOURCES, &uniforms);
    for (int k = 0; k < uniforms; k++) {
        const GLenum questions[] = {GL_LOCATION, GL_TYPE, GL_ARRAY_SIZE};
        GLint answers[3];
        gl->GetProgramResourceiv(program->name, GL_UNIFORM, k, 3, questions, 3, NULL, answers);
        int word = answers[0] - BW_GL_LAUNCH_QUADS;
        if (word >= 0 && word < BW_GL_ARG_WORDS) {
            program->args[word].is_int = answers[1] == GL_INT;
            program->args[word].count = answers[2];
        }
    }
}

/* Kernels that gather need so many registers that larger groups leave multiprocessors half empty. */
static int threads_for(const bw_gl_context *c, const bw_gl_kernel *kernel) {
    return bw_gl_blocks(kernel) > 1 + kernel->fields ? c->threads / 2 : c->threads;
}

static void compile(bw_gl_context *c, const bw_launch *launch, bw_gl_program *program) {
    bw_gl_source source;
    bw_gl_compose(launch->set, launch->entry, threads_for(c, bw_gl_kernel_at(launch->set, launch->entry)), &source);
    program->name = c->gl.CreateShaderProgramv(GL_COMPUTE_SHADER, BW_COUNT(source.parts), source.parts);
    GLint linked = 0;
    c->gl.GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (linked) {
        find_args(&c->gl, program);
        return;
    }
    char log[512] = "";
    c->gl.GetProgramInfoLog(program->name, sizeof log, NULL, log);
    bw_fail(&c->error, BW_ERROR_DEVICE, "gl:%d cannot compile the kernel %s: %s", c->index,
            bw_gl_kernel_at(launch->set, launch->entry)->name, log);
}

static void bind_block(bw_gl_context *c, int block, bw_address address) {
    /* A shader may name a block that it never reads. */
    GLuint buffer = address.buffer ? bw_gl_name(address.buffer) : c->tally;
    if (buffer != c->bound[block])
        c->gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, block, c->bound[block] = buffer);
}

static void bind(bw_gl_context *c, const bw_launch *launch, const Range *range, const bw_gl_kernel *kernel,
                 const bw_gl_program *program) {
    GLint words[4 * BW_GL_LAUNCH_QUADS] = {0};
    memcpy(words, range, sizeof *range);
    for (int k = 0, again = 1 + kernel->fields; k < kernel->fields; k++) {
        bind_block(c, 1 + k, launch->fields[k]);
        if (kernel->gathers[k])
            bind_block(c, again++, launch->fields[k]);
        words[BW_GL_START_WORD + k] = (GLint)launch->fields[k].offset;
    }
    c->gl.UseProgram(program->name);
    c->gl.Uniform4iv(0, BW_GL_LAUNCH_QUADS, words);
    for (size_t word = 0; word < launch->args_size / sizeof(int); word++) {
        int location = BW_GL_LAUNCH_QUADS + (int)word, count = program->args[word].count;
        if (count > 0 && program->args[word].is_int)
            c->gl.Uniform1iv(location, count, &launch->args[word]);
        else if (count > 0)
            c->gl.Uniform1fv(location, count, (const GLfloat *)&launch->args[word]);
    }
}

void bw_gl_dispatch(bw_gl_context *c, const bw_launch *launch) {
    bw_gl_program *program = &c->programs[launch->set][launch->entry];
    const bw_gl_kernel *kernel = bw_gl_kernel_at(launch->set, launch->entry);
    Range range = launch->range;
    bw_range_deal(&range, kernel->shape == RUNS ? 4 : 1, threads_for(c, kernel));
    const int *groups = range.groups;
    for (int axis = 0; axis < 3; axis++)
        if (groups[axis] > c->most_groups[axis])
            bw_fail(&c->error, BW_ERROR_DEVICE, "gl:%d runs at most %d work groups along an axis, and %d are needed",
                    c->index, c->most_groups[axis], groups[axis]);
    if (!program->name)
        compile(c, launch, program);
    if (c->error.status != BW_OK)
        return;
    bind(c, launch, &range, kernel, program);
    c->gl.DispatchCompute(groups[0], groups[1], groups[2]);
    c->gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}
