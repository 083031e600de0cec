/* A scene without Lua: a ball is moved through a plume between frames. Writes stir.png and a checkpoint. */
#include <billow.h>
#include <stdio.h>
#include <stdlib.h>

static bw_error error;

static void check(bw_status status) {
    if (status != BW_OK) {
        fprintf(stderr, "stir: %s\n", error.message);
        exit(status);
    }
}

int main(void) {
    bw_emitter fire = bw_default_emitter();
    fire.body.position[1] = 0.2;
    fire.density = 6;
    fire.temperature = 200;
    fire.has_temperature = true;

    bw_collider ball = bw_default_collider();
    ball.body.position[0] = -0.3;
    ball.body.position[1] = 0.7;

    bw_scene scene = bw_default_scene();
    scene.domain.resolution = 64;
    scene.emitters = &fire;
    scene.colliders = &ball;
    scene.emitter_count = scene.collider_count = 1;
    scene.output.size[0] = scene.output.size[1] = 256;

    bw_sim *sim = NULL;
    check(bw_sim_create(&scene, &(bw_sim_options){0}, &sim, &error));
    for (int frame = 1; frame <= 36; frame++) {
        ball.body.position[0] += 0.012;
        check(bw_sim_edit(sim, &scene, &error));
        check(bw_sim_advance(sim, &error));
    }
    printf("mass %.4f\n", bw_sim_stats(sim)->mass);

    static uint8_t pixels[256 * 256 * 4];
    bw_renderer *renderer = NULL;
    check(bw_renderer_create(sim, &renderer, &error));
    check(bw_render(renderer, pixels, &error));
    check(bw_picture_save(".", "stir.png", scene.output.size, pixels, &error));
    check(bw_sim_save(sim, ".", "stir.checkpoint", &error));
    bw_renderer_destroy(renderer);
    bw_sim_destroy(sim);
    return 0;
}
