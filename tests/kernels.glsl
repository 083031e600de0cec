/* Every kernel as a compute shader. With LIST, only the calls that name them. */
#include "gl/dialect.glsl"

#include "render/kernels/all.h"
#include "sim/kernels/all.h"

#ifdef LIST
#define LIST_VARIANT(name, variant) kernel: name variant;
#define LIST_VARIANTS(name, variants) VARIANTS_##variants(LIST_VARIANT, name)
sim_KERNELS(LIST_VARIANTS) render_KERNELS(LIST_VARIANTS)
#else
#define JOIN(name, suffix) name##suffix
#define OF(name, suffix) JOIN(name, suffix)
#define NUMBER(access, field, reach) fields.field = count++;

layout(local_size_x = 64) in;
uniform Place place;
uniform OF(NAME, _Args) args;

void main() {
    OF(NAME, _Fields) fields;
    int count = 0;
    OF(NAME, _FIELDS)(NUMBER)
    OF(NAME, _body)(VARIANT, place, args, fields);
}
#endif
