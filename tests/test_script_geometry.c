/* What the simulation gets from a scene's meshes and points. test_geometry.py has the file formats. */
#include "test_script.h"

#include "sim/geometry.h"

#include <math.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define TRIANGLE "vertices = { {0, 0, 0}, {1, 0, 0}, {0, 1, 0} }"
#define COLLIDER(keys) "return { colliders = { { shape = " keys " } } }"

/* Beside the scene. NULL removes the file. */
static void put_file(const char *name, const char *text) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    if (!text) {
        assert_int_equal(unlink(path), 0);
        return;
    }
    FILE *file = open_file(path, "w");
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static const bw_geometry *geometry_of(const bw_scene *scene) { return scene->colliders->body.geometry; }

TEST(listed_faces_are_fans) {
    const bw_model *model =
        &geometry_of(LOAD(COLLIDER("mesh{ vertices = { {0, 0, 0}, {1, 0, 0}, {1, 2, 0}, {0, 2, 3} },"
                                   "      faces = { {1, 2, 3, 4}, {4, 2, 1} } }")))
             ->first;
    const float expected[] = {0, 0, 0, 1, 0, 0, 1, 2, 0, 0, 0, 0, 1, 2, 0, 0, 2, 3, 0, 2, 3, 1, 0, 0, 0, 0, 0};
    assert_int_equal(model->count, 3);
    assert_memory_equal(model->positions, expected, sizeof expected);
    assert_vector(model->low, 0, 0, 0);
    assert_vector(model->high, 1, 2, 3);

    const bw_body *body = &LOAD(COLLIDER("points({ {0, 1, 0}, {2, 3, 4} }, 0.5)"))->colliders->body;
    double low[3], high[3];
    bw_body_bounds(body, low, high);
    assert_true(body->shape == BW_SHAPE_POINTS && body->geometry->first.count == 2);
    assert_vector(low, -0.5, 0.5, -0.5);
    assert_vector(high, 2.5, 3.5, 4.5);
}

TEST(mistakes_in_lists_are_named) {
    REFUSED("colliders[1].shape must have vertices, faces and no other key",
            COLLIDER("mesh{ " TRIANGLE ", face = {} }"));
    REFUSED("colliders[1].shape.faces must be a list that is not empty", COLLIDER("mesh{ " TRIANGLE ", faces = {} }"));
    REFUSED("shape.faces[1] must be a list of 3 or more", COLLIDER("mesh{ " TRIANGLE ", faces = {1, 2, 3} }"));
    REFUSED("shape.faces[1][1] must be the number of a vertex, from 1 to 3, not 0",
            COLLIDER("mesh{ " TRIANGLE ", faces = { {0, 1, 2} } }"));
    REFUSED("shape.vertices[2] must be a list of 3 numbers, not a list of 2",
            COLLIDER("mesh{ vertices = { {0, 0, 0}, {1, 0} }, faces = { {1, 1, 1} } }"));
    REFUSED("colliders[1].shape: a vertex is at {0, inf, 0}", COLLIDER("points({ {0, 1e39, 0} }, 1)"));
    REFUSED("colliders[1].shape.radius must be above 0", COLLIDER("points({ {0, 1, 0} }, 0)"));
    REFUSED("points takes a file or a list, and a radius", COLLIDER("points{ {0, 1, 0} }"));
    REFUSED("shape.file must be the name of a file, not a table", COLLIDER("volume{}"));
}

/* A roof along Z whose two halves are wound against each other. */
static double tilt_at_ridge(const char *drop) {
    const bw_model *model = &geometry_of(LOAD("local y = -param('drop', 0)\n" COLLIDER(
                                                  "mesh{ faces = { {1, 2, 3}, {1, 2, 4} },"
                                                  "vertices = { {0, 0, 0}, {0, 0, 1}, {1, y, 0}, {-1, y, 0} } }"),
                                              drop))
                                 ->first;
    assert_true(fabsf(hypotf(model->normals[0], model->normals[1]) - 1) < 1e-6 && model->normals[6] != 0);
    return fabsf(model->normals[0] / model->normals[1]);
}

TEST(normals_are_smooth_except_at_creases) {
    assert_true(tilt_at_ridge("drop=0.25") < 1e-6);
    assert_true(fabs(tilt_at_ridge("drop=0.5") - 0.5) < 1e-6);
}

TEST(only_files_with_the_same_connections_share_a_topology) {
    put_file("cloth.08.obj", SQUARE "f 1 2 3\nf 1 3 4\n");
    put_file("cloth.09.obj", "v 0 0 5\nv 1 0 0\nv 1 2 0\nv 0 1 0\nf 1 2 3\nf 1 3 4\n");
    put_file("cloth.10.obj", SQUARE "f 1 2 4\nf 2 3 4\n");
    const bw_geometry *geometry = geometry_of(LOAD(COLLIDER("mesh('cloth.#.obj')")));
    assert_int_equal(geometry->frames, 3);
    bw_model moved, remeshed;
    assert_int_equal(geometry->read(geometry, 1, &moved, &error), BW_OK);
    assert_int_equal(geometry->read(geometry, 2, &remeshed, &error), BW_OK);
    assert_vector(moved.high, 1, 2, 5);
    assert_true(moved.topology == geometry->first.topology && remeshed.topology != moved.topology);
    bw_model_release(&moved);
    bw_model_release(&remeshed);

    uint64_t fingerprint = bw_script_fingerprint(script);
    put_file("cloth.10.obj", SQUARE "f 1 2 4\nf 2 3 1\n");
    geometry = geometry_of(LOAD(COLLIDER("mesh('cloth.#.obj')")));
    assert_int_not_equal(bw_script_fingerprint(script), fingerprint);
    put_file("cloth.10.obj", nullptr);
    assert_message(geometry->read(geometry, 2, &remeshed, &error), "cloth.10.obj");
    bw_model_release(&remeshed);
    put_file("cloth.08.obj", nullptr);
    put_file("cloth.09.obj", nullptr);
}

static bw_script *reloaded(const char *path) {
    bw_script *next;
    if (bw_script_reload(script, path, (const char *[]){"colliders.1.scale=2"}, 1, &next, &error) != BW_OK)
        fail_msg("%s", error.message);
    return next;
}

TEST(a_file_is_read_once_until_it_changes) {
    put_file("sheet.obj", SQUARE "f 1 2 3 4\n");
    const bw_scene *scene =
        LOAD("return { emitters = { { shape = mesh('sheet.obj') }, { shape = points('sheet.obj', 1) } },"
             "         colliders = { { shape = mesh('sheet.obj') } } }");
    const bw_geometry *first = geometry_of(scene);
    assert_ptr_equal(scene->emitters[0].body.geometry, first);
    assert_true(first->first.count == 2 && scene->emitters[1].body.geometry->first.count == 4);

    /* The new text lies in another folder, as the viewer's copy does. */
    FILE *text = open_file(scene_path, "r");
    char elsewhere[32];
    snprintf(elsewhere, sizeof elsewhere, "/proc/self/fd/%d", fileno(text));
    bw_script *next = reloaded(elsewhere);
    fclose(text);
    assert_ptr_equal(geometry_of(bw_script_scene(next)), first);
    bw_script_destroy(script);
    script = next;

    put_file("sheet.obj", SQUARE "f 1 2 3\n");
    next = reloaded(scene_path);
    assert_true(geometry_of(bw_script_scene(next))->first.count == 1 && first->first.count == 2);
    assert_int_not_equal(bw_script_fingerprint(next), bw_script_fingerprint(script));
    bw_script_destroy(next);
    put_file("sheet.obj", nullptr);
}

TEST(only_what_stays_outside_the_domain_is_refused) {
#define SAIL "mesh{ " TRIANGLE ", faces = { {1, 2, 3} } }"
    REFUSED("colliders[1]: a list of triangles lies wholly outside the domain: it spans {1.2, 0, 0} to {2.2, 1, 0} m, "
            "and the domain {-0.5, 0, -0.5} to {0.5, 2, 0.5}",
            COLLIDER(SAIL ", position = {1.2, 0, 0}"));
    LOAD(COLLIDER(SAIL ", position = {1.2, 0, 0}, rotation = {0, 180, 0}"));
    LOAD(COLLIDER(SAIL ", position = {keys{ {0, 9}, {1, 0} }, 0, 0}"));
    LOAD(COLLIDER(SAIL ", position = {-100, -100, 0}, scale = 1000"));
    LOAD(COLLIDER("points({ {1, 1, 0} }, 0.3), scale = 0.5"));
    LOAD(COLLIDER("points({ {1, 1, 0} }, 0.6)"));
    REFUSED("wholly outside", COLLIDER("points({ {1, 1, 0}, {-1, 1, 0} }, 0.3)"));
    REFUSED("0.001 millimetres",
            COLLIDER("mesh{ vertices = { {90, 90, 90}, {90, -90, -90}, {-90, 90, -90}, {-90, -90, 90} },"
                     "faces = { {1, 2, 3}, {1, 2, 4}, {1, 3, 4}, {2, 3, 4} } }"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listed_faces_are_fans),
        cmocka_unit_test(mistakes_in_lists_are_named),
        cmocka_unit_test(normals_are_smooth_except_at_creases),
        cmocka_unit_test(only_files_with_the_same_connections_share_a_topology),
        cmocka_unit_test(a_file_is_read_once_until_it_changes),
        cmocka_unit_test(only_what_stays_outside_the_domain_is_refused),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
