/* bw_scene_check, and the grid that a domain rounds to. */
#include "test_script.h"

#include <math.h>

TEST(values_out_of_range_are_named) {
    static const char *const cases[][2] = {
        {"emitters.2.density=-1", "emitters[2].density must be at least 0, not -1"},
        {"emitters.1.shape.radius=0", "emitters[1].shape.radius must be above 0, not 0"},
        {"emitters.1.stop=-1", "emitters[1].stop must not come before start"},
        {"emitters.1.position=0,1e999,0", "emitters[1].position[2] must be a finite number, not inf"},
        {"emitters.1.temperature=1e300", "at most 1e+30"},
        {"colliders.1.shape.sides.3=0", "colliders[1].shape.sides[3] must be above 0"},
        {"colliders.1.color=2", "colliders[1].color[1] must be at least 0 and at most 1"},
        {"domain.resolution=16385", "domain.resolution must be at least 4 and at most 16384"},
        {"domain.size=1,1,0.01", "rounds to 1 cells along Z"},
        {"domain.size=1,0,1", "domain.size[2]"},
        {"domain.walls.left=periodic", "domain.walls.left is periodic, so domain.walls.right must be too"},
        {"time.cfl=17", "time.cfl must be above 0 and at most 16"},
        {"time.fps=0", "time.fps"},
        {"time.frames=0", "time.frames"},
        {"fluid.tolerance=1", "fluid.tolerance must be at least 1e-07 and below 1"},
        {"initial.density=-1", "initial.density"},
        {"camera.fov=180", "camera.fov"},
        {"camera.position=0,1,0", "camera.position must differ from camera.target"},
        {"lights.1.direction=0,0,0", "lights[1].direction must not be zero"},
        {"look.anisotropy=1", "look.anisotropy"},
        {"output.size=0,10", "output.size[1]"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        REFUSED(cases[i][1], "return { emitters = { {}, {} }, colliders = { { shape = box{1, 1, 1} } } }", cases[i][0]);
    REFUSED("fluid.weight must be a finite number, not nan", "return { fluid = { weight = 0/0 } }");
    REFUSED("emitters[1].stop must be a number", "return { emitters = { { stop = 0/0 } } }");
}

TEST(scenes_built_in_c_are_checked) {
    bw_scene scene = bw_default_scene();
    assert_int_equal(bw_scene_check(&scene, &error), BW_OK);
    scene.emitter_count = 1;
    assert_message(bw_scene_check(&scene, &error), "emitters is NULL");
    scene = bw_default_scene();
    scene.light_count = BW_MAX_LIGHTS + 1;
    assert_message(bw_scene_check(&scene, &error), "lights must have 0 to 8 entries");
    scene = bw_default_scene();
    scene.initial.varying = 1 << BW_FIELD_U;
    assert_message(bw_scene_check(&scene, &error), "sample function");
}

TEST(sides_round_to_whole_cells_about_the_centre) {
    bw_domain domain = {.size = {0.37, 0.5, 0.2349}, .resolution = 50};
    bw_grid grid = bw_domain_grid(&domain);
    assert_true(grid.cells[0] == 37 && grid.cells[1] == 50 && grid.cells[2] == 23 && grid.cell_size == 0.01);
    assert_true(fabs(grid.origin[0] + 0.185) < 1e-15 && grid.origin[1] == 0 && fabs(grid.origin[2] + 0.115) < 1e-15);

    int extent[3];
    bw_field_extent(&grid, BW_FIELD_V, extent);
    assert_true(extent[0] == 37 && extent[1] == 51 && extent[2] == 23);
    bw_field_extent(&grid, BW_FIELD_OPEN_W, extent);
    assert_true(extent[0] == 37 && extent[1] == 50 && extent[2] == 24);

    domain = (bw_domain){.size = {1, 1, 1}, .origin = {1, 2, 3}, .has_origin = true, .resolution = 4};
    grid = bw_domain_grid(&domain);
    assert_vector(grid.origin, 1, 2, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_out_of_range_are_named),
        cmocka_unit_test(scenes_built_in_c_are_checked),
        cmocka_unit_test(sides_round_to_whole_cells_about_the_centre),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
