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
        gl->GetProgramResourceiv(program->name, GL_UNIFORM, k, 3, questions, 3, nullptr, answers);
        int word = answers[0] - BW_GL_LAUNCH_QUADS;
        if (word >= 0 && word < BW_GL_ARG_WORDS) {
            program->args[word].is_int = answers[1] == GL_INT;
            program->args[word].count = answers[2];
        }
    }
}

static void compile(bw_context *c, const bw_launch *launch, bw_gl_program *program) {
    bw_gl_source source;
    bw_gl_compose(launch->set, launch->entry, bw_shader_threads(bw_shader_at(launch->set, launch->entry), &c->limits),
                  &source);
    program->name = c->gl.CreateShaderProgramv(GL_COMPUTE_SHADER, BW_COUNT(source.parts), source.parts);
    GLint linked = 0;
    c->gl.GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (linked) {
        find_args(&c->gl, program);
        return;
    }
    char log[512] = "";
    c->gl.GetProgramInfoLog(program->name, sizeof log, nullptr, log);
    bw_fail(c->error, BW_ERROR_DEVICE, "gl:%d cannot compile the kernel %s: %s", c->index,
            bw_shader_at(launch->set, launch->entry)->name, log);
}

static void bind_block(bw_context *c, int block, bw_address address) {
    /* A shader may name a block that it never reads. */
    GLuint buffer = address.buffer ? bw_gl_name(address.buffer) : c->tally;
    if (buffer != c->bound[block])
        c->gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, block, c->bound[block] = buffer);
}

static void bind(bw_context *c, const bw_launch *launch, const Range *range, const bw_shader *kernel,
                 const bw_gl_program *program) {
    GLint words[4 * BW_GL_LAUNCH_QUADS] = {0};
    memcpy(words, range, sizeof *range);
    for (int k = 0, again = 1 + kernel->fields; k < kernel->fields; k++) {
        bind_block(c, 1 + k, launch->fields[k]);
        if (kernel->gathered >> k & 1)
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

void bw_gl_dispatch(bw_context *c, const bw_launch *launch) {
    bw_gl_program *program = &c->programs[launch->set][launch->entry];
    const bw_shader *kernel = bw_shader_at(launch->set, launch->entry);
    Range range;
    if (bw_shader_deal(launch, &c->limits, &range, c->error) != BW_OK)
        return;
    if (!program->name)
        compile(c, launch, program);
    if (c->error->status != BW_OK)
        return;
    bind(c, launch, &range, kernel, program);
    c->gl.DispatchCompute(range.groups[0], range.groups[1], range.groups[2]);
    c->gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}
