#include "pictures.h"

#include <stdlib.h>
#include <string.h>

enum { NEW = 4 };

static unsigned create_texture(const GladGLContext *gl, int filter, int wrap) {
    unsigned texture = 0;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    return texture;
}

void pictures_open(Pictures *pictures, const Window *window) {
    static const uint8_t squares[] = {62, 62, 62, 255, 88, 88, 88, 255, 88, 88, 88, 255, 62, 62, 62, 255};
    const GladGLContext *gl = &window->gl;
    *pictures = (Pictures){.window = window, .waiting = 1, .showing = 2};
    pictures->texture = create_texture(gl, GL_LINEAR, GL_CLAMP_TO_EDGE);
    pictures->checkerboard = create_texture(gl, GL_NEAREST, GL_REPEAT);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, squares);
    for (int index = 0; index < COUNT(pictures->slots); index++)
        gl->GenBuffers(1, &pictures->slots[index].buffer);
    gl->Finish();
}

/* The textures and buffers go with the window. */
void pictures_close(Pictures *pictures) {
    for (int index = 0; index < COUNT(pictures->slots); index++)
        free(pictures->slots[index].pixels);
}

bool pictures_take(Pictures *pictures) {
    if (!(pictures->waiting & NEW))
        return false;
    pictures->showing = atomic_exchange(&pictures->waiting, pictures->showing) & ~NEW;
    const Slot *slot = &pictures->slots[pictures->showing];
    const int *size = slot->facts.size;
    const GladGLContext *gl = &pictures->window->gl;
    gl->BindTexture(GL_TEXTURE_2D, pictures->texture);
    if (memcmp(size, pictures->shown.size, sizeof slot->facts.size) != 0)
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size[0], size[1], 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, slot->facts.interop ? slot->buffer : 0);
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size[0], size[1], GL_RGBA, GL_UNSIGNED_BYTE,
                      slot->facts.interop ? nullptr : slot->pixels);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (slot->facts.interop)
        gl->Finish(); /* the other context may refill the buffer as soon as the slot goes back */
    pictures->shown = slot->facts;
    return true;
}

static void drop_target(const Window *window, Slot *slot) {
    if (slot->target) {
        window_lend(window, true);
        bw_gl_target_destroy(slot->target);
        window_lend(window, false);
    }
    slot->target = nullptr;
    slot->bytes = 0;
}

void pictures_leave_sim(Pictures *pictures) {
    for (int index = 0; index < COUNT(pictures->slots); index++)
        drop_target(pictures->window, &pictures->slots[index]);
}

static bw_status make_room(const Window *window, Slot *slot, bw_sim *sim, size_t bytes, bw_error *error) {
    drop_target(window, slot);
    window_lend(window, true);
    window->gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, slot->buffer);
    window->gl.BufferData(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)bytes, nullptr, GL_DYNAMIC_COPY);
    bw_status status = bw_gl_target_create(sim, slot->buffer, &slot->target, error);
    if (!slot->target)
        window->gl.BufferData(GL_PIXEL_UNPACK_BUFFER, 0, nullptr, GL_DYNAMIC_COPY);
    window_lend(window, false);
    TRY(status);
    free(slot->pixels);
    slot->pixels = slot->target ? nullptr : malloc(bytes);
    if (!slot->target && !slot->pixels)
        return fail_out_of_memory(error);
    slot->bytes = bytes;
    return BW_OK;
}

static bw_status fill(const Window *window, const Slot *slot, bw_renderer *renderer, bw_error *error) {
    if (!slot->target)
        return bw_render(renderer, slot->pixels, error);
    window_lend(window, true);
    bw_status status = bw_render_to_gl(renderer, slot->target, error);
    window_lend(window, false);
    return status;
}

bw_status pictures_render(Pictures *pictures, bw_sim *sim, bw_renderer *renderer, const bw_view *view, double *ms,
                          bw_error *error) {
    Slot *slot = &pictures->slots[pictures->filling];
    size_t bytes = 4 * (size_t)view->size[0] * (size_t)view->size[1];
    if (bytes > slot->bytes)
        TRY(make_room(pictures->window, slot, sim, bytes, error));
    TRY(bw_renderer_set_view(renderer, view, error));
    double start = seconds_now();
    TRY(fill(pictures->window, slot, renderer, error));
    *ms = 1000 * (seconds_now() - start);
    slot->facts = (PictureFacts){.size = {view->size[0], view->size[1]},
                                 .interop = slot->target != nullptr,
                                 .ms = *ms,
                                 .quantity = view->quantity};
    bw_renderer_scale(renderer, &slot->facts.low, &slot->facts.high);
    pictures->filling = atomic_exchange(&pictures->waiting, pictures->filling | NEW) & ~NEW;
    return BW_OK;
}
